import { hideCard } from "./card.js";
import { light, litName, step, stepOccurrence } from "./occurrences.js";

function move(direction) {
  const rows = [...document.querySelectorAll(".rows :is(.n, .row)")].filter((row) => row.checkVisibility());
  if (rows.length) step(rows, document.activeElement, direction);
  else if (litName()) stepOccurrence(direction);
}

function moveToFinding(direction) {
  step([...document.querySelectorAll(".finding summary")], document.activeElement, direction);
}

function switchTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  localStorage.theme = root.dataset.theme =
    (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
}

const ACTIONS = {
  "/": () => {
    const box = document.querySelector(".search input");
    box.focus({ preventScroll: true });
    box.select();
  },
  "?": () => document.getElementById("help").togglePopover(),
  n: () => move(1),
  p: () => move(-1),
  "]": () => moveToFinding(1),
  "[": () => moveToFinding(-1),
  t: switchTheme,
};

document.getElementById("theme").addEventListener("click", switchTheme);
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    hideCard();
    light(null);
    document.activeElement.blur();
    return;
  }
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !ACTIONS[event.key]) return;
  event.preventDefault();
  ACTIONS[event.key]();
});
