// Selecting a line on one side lights up its lines on the other. `#12` is in the IR, `#s12` in the source.
import { markSelection, select } from "./anchors.js";
import { setAnchor, setParameters } from "./memory.js";
import { isReturn } from "./place.js";
import { say } from "./status.js";
import { reveal } from "./view.js";

const compiled = JSON.parse(document.getElementById("compiled").textContent);
const sourceLines = document.querySelectorAll(".aside .l");
const stepper = document.getElementById("stepper");
const sourceLine = (number) => sourceLines[number - 1];
const compiledFrom = (number) => (compiled[number] ?? []).map((line) => document.getElementById(line));
const sourcesOf = (line) => Object.keys(compiled).filter((number) => compiled[number].includes(+line.id));

let siblings = [];
let source = null;

/** A line of IR may come from several, by inlining. The one that was last chosen stays. */
function pair() {
  const line = document.querySelector(".l.selected");
  const sources = line ? sourcesOf(line) : (location.hash.match(/^#s(\d+)$/)?.slice(1) ?? []);
  source = sources.includes(source) ? source : sources[0];
  siblings = compiledFrom(source);
  const paired = [...sources.map(sourceLine), ...(line ? [line] : siblings)].filter(Boolean);
  for (const each of document.querySelectorAll(".paired, .sibling")) each.classList.remove("paired", "sibling");
  for (const each of paired) each.classList.add("paired");
  for (const each of siblings) each.classList.add("sibling");
  stepper.hidden = !sourceLine(source);
  const place = siblings.indexOf(line) + 1;
  const count = `${place ? `${place} of ` : ""}${siblings.length} ${siblings.length === 1 ? "line" : "lines"}`;
  stepper.querySelector("output").value = `${count} from line ${source}`;
}

function showPair() {
  if (source && !sourceLine(source)) say(`The source has no line ${source}.`);
  const inIr = document.querySelector(".l.selected") ?? siblings.find((line) => line.checkVisibility());
  for (const line of [sourceLine(source), inIr]) if (line) reveal(line, { ifNeeded: true });
}

export function stepSibling(direction) {
  const place = siblings.findIndex((line) => line.matches(".selected"));
  const next = siblings.at(place < 0 ? Math.min(direction, 0) : (place + direction) % siblings.length);
  if (next) select(+next.id);
  showPair();
}

document.querySelector(".beside").addEventListener("click", (event) => {
  if (event.target.matches("#stepper button")) return stepSibling(+event.target.value);
  const line = event.target.closest(".l");
  if (!line || event.target.closest("a:not(.n)") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.target.matches(".n") || !line.id) {
    setAnchor(line.id ? `#${line.id}` : `#s${line.dataset.line}`);
    markSelection();
  }
  showPair();
});
document.addEventListener("lines-selected", pair);
addEventListener("popstate", () => isReturn || showPair());

for (const number in compiled) sourceLine(number)?.classList.add("has-code");
pair();
if (!isReturn) showPair();
setParameters({ v: null });
