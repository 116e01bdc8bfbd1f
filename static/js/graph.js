// Pan and zoom for the control-flow graph.
import { recall, remember, setParameters } from "./memory.js";

const graph = document.getElementById("graph");
const scene = document.getElementById("scene");
const [width, height] = ["width", "height"].map((name) => Number(graph.getAttribute(name)));
const MARGIN = 16, STEP = 60, LEGIBLE = 0.6, DRAG_THRESHOLD = 4;
setParameters({ v: null, function: graph.dataset.function });
let x = 0, y = 0, scale = 1, travelled = 0;

function pan(right, down) {
  x += right;
  y += down;
  scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
  remember("graph", [x, y, scale]);
}

function zoom(factor, aboutX = graph.clientWidth / 2, aboutY = graph.clientHeight / 2) {
  const change = Math.min(Math.max(scale * factor, 0.01), 4) / scale;
  scale *= change;
  pan((aboutX - x) * (1 - change), (aboutY - y) * (1 - change));
}

function fit() {
  const { clientWidth, clientHeight } = graph;
  scale = Math.min(1.25, (clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height);
  x = y = 0;
  pan((clientWidth - width * scale) / 2, (clientHeight - height * scale) / 2);
}

/** Puts the block's top at this share of the height. */
function show(block, share) {
  zoom(Math.max(0.9 / scale, 1));
  const [box, frame] = [block.getBoundingClientRect(), graph.getBoundingClientRect()];
  const left = Math.max((frame.width - box.width) / 2, MARGIN);
  pan(frame.x + left - box.x, frame.y + MARGIN + frame.height * share - box.y);
}

const KEYS = {
  ArrowLeft: () => pan(STEP, 0),
  ArrowRight: () => pan(-STEP, 0),
  ArrowUp: () => pan(0, STEP),
  ArrowDown: () => pan(0, -STEP),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  0: fit,
};

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input") || event.defaultPrevented) return;
  KEYS[event.key]?.();
});
graph.addEventListener("wheel", (event) => {
  event.preventDefault();
  const frame = graph.getBoundingClientRect();
  zoom(Math.exp(-event.deltaY / 500), event.clientX - frame.x, event.clientY - frame.y);
}, { passive: false });
graph.addEventListener("pointerdown", () => (travelled = 0));
graph.addEventListener("pointermove", (event) => {
  if (event.buttons !== 1) return;
  travelled += Math.hypot(event.movementX, event.movementY);
  pan(event.movementX, event.movementY);
});
graph.addEventListener("click", (event) => {
  if (event.detail && travelled > DRAG_THRESHOLD) event.preventDefault();
});
graph.addEventListener("dragstart", (event) => event.preventDefault());
document.getElementById("fit").addEventListener("click", fit);

scene.addEventListener("focusin", ({ target }) => {
  const [box, frame] = [target.getBoundingClientRect(), graph.getBoundingClientRect()];
  const isOutside = box.top < frame.top || box.bottom > frame.bottom || box.right < frame.left || box.left > frame.right;
  if (isOutside) pan(frame.x + (frame.width - box.width) / 2 - box.x, frame.y + frame.height / 2 - box.y);
});

const blocks = [...scene.querySelectorAll(".block")];
const asked = blocks.findLast((block) => +block.dataset.line <= +graph.dataset.line);
const before = recall("graph");
asked?.classList.add("asked");
if (before) {
  [x, y, scale] = before;
  pan(0, 0);
} else {
  fit();
  if (scale < LEGIBLE) show(asked ?? blocks[0], asked ? 0.25 : 0);
}
