// Selecting a line on one side lights up its lines on the other.
import { markSelection } from "./anchors.js";

const compiled = JSON.parse(document.getElementById("compiled").textContent);
const sourceLines = document.querySelectorAll(".aside .l");
const sourceLine = (number) => sourceLines[number - 1];
const compiledFrom = (number) => (compiled[number] ?? []).map((line) => document.getElementById(line));
const sourcesOf = (line) => Object.keys(compiled).filter((number) => compiled[number].includes(+line.id));

function pair(chosen, others) {
  for (const line of document.querySelectorAll(".paired")) line.classList.remove("paired");
  for (const line of [chosen, ...others]) line.classList.add("paired");
  others.find((line) => line.checkVisibility())?.scrollIntoView({ block: "nearest" });
}

function followSelection() {
  const line = document.querySelector(".l.selected");
  if (line) pair(line, sourcesOf(line).map(sourceLine));
}

document.querySelector(".beside").addEventListener("click", (event) => {
  const line = event.target.closest(".l");
  if (!line || event.target.closest("a:not(.n)") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (!event.target.matches(".n") || !line.id) {
    history.replaceState(null, "", line.id ? `#${line.id}` : location.pathname + location.search);
    markSelection();
  }
  if (line.id) followSelection();
  else pair(line, compiledFrom(line.dataset.line));
});
addEventListener("hashchange", followSelection);

for (const number in compiled) sourceLine(number).classList.add("has-code");
followSelection();
