// The function pinned at the top, and the outline that follows it.

import { currentLine } from "./anchors.js";
import { lineOfEntry } from "./names.js";
import "./place.js";

const functions = JSON.parse(document.getElementById("functions").textContent);
const pinned = document.getElementById("current-function");
const graphLink = document.getElementById("graph-link");
const timelineLink = document.getElementById("timeline-link");
const entries = [...document.querySelectorAll(".outline a")];
let here = null;

function follow() {
  const line = +currentLine()?.id;
  if (!line) return;
  const [first, , name] = functions.findLast(([from, to]) => from <= line && line <= to) ?? [];
  pinned.textContent = name ? `${name}()` : "";
  Object.assign(pinned, { href: `#${first ?? 1}`, hidden: !name });
  if (graphLink) Object.assign(graphLink, { hidden: !name, href: `${graphLink.dataset.graph}?line=${line}` });

  if (timelineLink) timelineLink.search = scrollY || location.hash ? `?step=${line}` : "";

  const entry = entries.findLast((each) => lineOfEntry(each) <= line);
  if (entry === here) return;
  here?.classList.remove("here");
  here = entry;
  if (!entry) return;
  entry.classList.add("here");
  const list = entry.parentElement;
  const offset = entry.offsetTop - list.offsetTop - list.scrollTop;
  if (offset < 0 || offset > list.clientHeight - 20) list.scrollTop += offset - list.clientHeight / 3;
}

// Two frames on, the chunk that was scrolled to has been laid out.
const followSoon = () => requestAnimationFrame(() => requestAnimationFrame(follow));
for (const event of ["scroll", "lines-selected"]) document.addEventListener(event, followSoon, { passive: true });
followSoon();

const filter = document.querySelector(".outline input");

function applyFilter() {
  const wanted = filter?.value.toLowerCase();
  for (const entry of entries) entry.hidden = !entry.title.toLowerCase().includes(wanted);
}

filter?.addEventListener("input", applyFilter);
// The browser fills the box again on Back, and tells nobody.
addEventListener("pageshow", () => setTimeout(() => filter?.value && applyFilter()));
document.getElementById("show-outline")?.addEventListener("change", () => here?.scrollIntoView({ block: "nearest" }));

// In a narrow window the outline lies over the code, and closes once it has been used.
document.querySelector(".outline div")?.addEventListener("click", () => (document.getElementById("show-outline").checked = false));
