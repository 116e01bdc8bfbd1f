// Selecting a line on one side lights up its lines on the other. `#12` is in the IR, `#s12` in the source.
import { markSelection, select } from "./anchors.js";
import { setAnchor, setParameters } from "./memory.js";
import { isReturn } from "./place.js";
import { say } from "./status.js";
import { holdAt, reveal, topOf } from "./view.js";

const compiled = JSON.parse(document.getElementById("compiled").textContent);
const origins = JSON.parse(document.getElementById("origins").textContent);
const originLink = document.getElementById("origin");
const sourceLines = document.querySelectorAll(".aside .l");
const stepper = document.getElementById("stepper");
const sourceLine = (number) => sourceLines[number - 1];
const inPage = (numbers) => numbers.map((number) => document.getElementById(number)).filter(Boolean);
const sourcesOf = (line) => Object.keys(compiled).filter((number) => compiled[number].includes(+line.id));

/** The numbers of the IR lines from the source's line. Some may be in other parts of the module. */
let siblings = [];
let source = null;

/** A line of IR may come from several, by inlining. The one that was last chosen stays. */
function pair() {
  const line = document.querySelector(".l.selected");
  const sources = line ? sourcesOf(line) : (location.hash.match(/^#s(\d+)$/)?.slice(1) ?? []);
  source = sources.includes(source) ? source : sources[0];
  siblings = compiled[source] ?? [];
  const paired = [...sources.map(sourceLine), ...(line ? [line] : inPage(siblings))].filter(Boolean);
  for (const each of document.querySelectorAll(".paired, .sibling")) each.classList.remove("paired", "sibling");
  for (const each of paired) each.classList.add("paired");
  for (const each of inPage(siblings)) each.classList.add("sibling");
  stepper.hidden = !sourceLine(source);
  const place = siblings.indexOf(+line?.id) + 1;
  const count = `${place ? `${place} of ` : ""}${siblings.length} ${siblings.length === 1 ? "line" : "lines"}`;
  stepper.querySelector("output").value = `${count} from line ${source}`;
  nameOrigin(line);
}

/** Says where a line was written, if that is not in the source that is shown. */
function nameOrigin(line) {
  const [name, number, path] = origins[line?.id] ?? [];
  originLink.hidden = !line || (!name && Boolean(source));
  originLink.textContent = name ? `from ${name}:${number}${path ? "" : ", which is not in the tree"}` : "no source line";
  if (path) originLink.href = `?${new URLSearchParams({ source: path, line: line.id })}#${line.id}`;
  else originLink.removeAttribute("href");
}

/** The other source comes with a new page, on which the line stays where it was in its pane. */
function openOrigin() {
  const line = document.querySelector(".l.selected");
  sessionStorage.besideOffset = line.getBoundingClientRect().top - topOf(line.closest(".listing"));
  location.replace(originLink.href);
}

function keepOffset() {
  const [line, offset] = [document.querySelector(".l.selected"), sessionStorage.besideOffset];
  sessionStorage.removeItem("besideOffset");
  if (!line || !offset) return;
  const hold = () => holdAt(line.closest(".listing"), line, +offset);
  hold();
  // Until the page has loaded, the browser scrolls to the anchor too.
  addEventListener("load", () => requestAnimationFrame(hold));
}

function openPart(line, hash) {
  const query = new URLSearchParams({ source: document.querySelector(".beside").dataset.source, line });
  location.replace(`?${query}${hash}`);
}

function showPair({ keepsSource = false } = {}) {
  if (!source && originLink.href && !keepsSource) return openOrigin();
  if (siblings.length && !inPage(siblings).length) return openPart(siblings[0], location.hash);
  if (source && !sourceLine(source)) say(`The source has no line ${source}.`);
  const inIr = document.querySelector(".l.selected") ?? inPage(siblings).find((line) => line.checkVisibility());
  for (const line of [sourceLine(source), inIr]) if (line) reveal(line, { ifNeeded: true });
}

export function stepSibling(direction) {
  const place = siblings.indexOf(+document.querySelector(".l.selected")?.id);
  const next = siblings.at(place < 0 ? Math.min(direction, 0) : (place + direction) % siblings.length);
  if (next && !inPage([next]).length) return openPart(next, `#${next}`);
  if (next) select(next);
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
if (!isReturn) showPair({ keepsSource: new URLSearchParams(location.search).has("source") });
keepOffset();
setParameters({ v: null });
