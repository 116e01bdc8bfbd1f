import "./card.js";
import "./cuts.js";
import "./folds.js";
import "./keys.js";
import "./suggestions.js";
import "./trees.js";

if (document.querySelector(".listing")) {
  import("./anchors.js");
  import("./chunks.js");
  import(document.querySelector(".beside") ? "./beside.js" : "./outline.js");
}
