// The timeline of a function, and the list of a log's functions.
import { recall, remember } from "./memory.js";

document.getElementById("filter")?.addEventListener("input", ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const link of document.querySelectorAll(".logged a")) {
    link.parentElement.hidden = !`${link.title} ${link.textContent}`.toLowerCase().includes(wanted);
  }
});

const steps = document.getElementById("steps");
const current = steps?.querySelector("[aria-current]");
if (current?.offsetTop > steps?.clientHeight / 2) steps.scrollTop = current.offsetTop - steps.clientHeight / 3;

// The fate comes with a new page, on which the instruction stays where it was in the window.
const chosen = document.querySelector("td.chosen");
if (chosen && !recall("has-scrolled")) {
  scrollBy(0, chosen.getBoundingClientRect().top - (sessionStorage.clickedAt ?? innerHeight / 2));
  sessionStorage.removeItem("clickedAt");
  remember("has-scrolled", true);
}

document.querySelector("[data-fate]")?.addEventListener("click", ({ target, currentTarget }) => {
  const cell = target.closest("td[data-line]");
  if (!cell || target.closest("a") || !getSelection().isCollapsed) return;
  sessionStorage.clickedAt = Math.max(cell.getBoundingClientRect().top, 180);
  const { fate, path } = currentTarget.dataset;
  const elsewhere = cell.dataset.path === path ? "" : `&of=${encodeURIComponent(cell.dataset.path)}`;
  location.assign(`${fate}&line=${cell.dataset.line}${elsewhere}`);
});
