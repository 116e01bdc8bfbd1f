// The link that opens the current line in the reader's editor. Their own address outranks the server's.
import { currentLine } from "./anchors.js";

const KEY = "editor-url";
const link = document.getElementById("open-in-editor");
const input = document.getElementById(KEY);

function update() {
  const url = localStorage.getItem(KEY) || link.dataset.url;
  const [project, ...steps] = document.querySelector(".listing").dataset.path.split("/").map(encodeURIComponent);
  const values = { project, path: steps.join("/"), line: currentLine()?.id ?? 1 };
  link.hidden = !/^[a-z][\w+.-]*:\/\//i.test(url);
  link.href = url.replace(/\{(project|path|line)\}/g, (_, name) => values[name]);
}

if (link) {
  input.value = localStorage.getItem(KEY) ?? "";
  input.addEventListener("input", () => (localStorage.setItem(KEY, input.value.trim()), update()));
  for (const event of ["pointerover", "focus", "click"]) link.addEventListener(event, update);
  update();
}
