// What the last link to a line said of it, so that the next page can tell whether the line has moved.
// It is kept for all tabs, since the link may open in a new one.
import { markOf } from "./refind.js";

const KEY = "last-link";

const generationOf = (element) => element.closest("[data-generation]").dataset.generation;

/** What the link, or its row, shows of the line. */
function shownOf(link) {
  if (link.matches(".n")) {
    const pieces = link.parentElement.querySelector("code")?.textContent.split("…") ?? [""];
    return { text: pieces.reduce((a, b) => (b.length > a.length ? b : a)).trim() };
  }
  if (link.closest(".code")) return link.dataset.s ? { name: link.textContent } : { text: link.closest("svg") ? link.lastElementChild.textContent : link.textContent };
  const isHome = link.matches("[role=option], .where > a[title]");
  const name = isHome && link.closest("[role=option], li").querySelector("code > b");
  return name ? { name: name.textContent, qualified: name.parentElement.textContent } : {};
}

function note({ target }) {
  const link = target.closest?.("a[href*='/xref/'], .switcher a");
  const url = link && new URL(link.getAttribute("href"), location);
  // A card has only just been fetched, and is refused if its own file has changed.
  if (!url || !/^#\d+(-\d+)?$/.test(url.hash) || link.closest("#card")) return;
  const isSwitch = Boolean(link.closest(".switcher"));
  const listing = document.querySelector(".listing:not(.aside)");
  const marks = url.hash.slice(1).split("-").map(Number).map((number) => (isSwitch ? markOf(listing, number) : { number, ...shownOf(link) }));
  localStorage.setItem(KEY, JSON.stringify({ to: url.pathname + url.hash, generation: generationOf(link), marks, isSwitch, version: isSwitch && listing.dataset.version }));
  // A link from a newer index must not be followed within this page. Another query makes the browser load it again.
  if (url.pathname === location.pathname && generationOf(link) !== generationOf(document.body)) link.search = `?index=${generationOf(link)}`;
}

/** It is null unless it led here, from another index or another project. */
export function takeLink() {
  const link = JSON.parse(localStorage.getItem(KEY));
  if (link?.to !== location.pathname + location.hash) return null;
  localStorage.removeItem(KEY);
  return link.isSwitch || link.generation !== generationOf(document.body) ? link : null;
}

// On the window, so that the switcher's link has its line by then.
for (const event of ["click", "auxclick", "contextmenu"]) addEventListener(event, note);
