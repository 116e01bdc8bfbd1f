import "./card.js";
import "./cuts.js";
import "./keys.js";
import "./suggestions.js";
import "./trees.js";

if (document.querySelector(".listing")) {
  import("./anchors.js");
  import("./chunks.js");
  import("./outline.js");
}
