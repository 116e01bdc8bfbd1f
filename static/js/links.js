// What the last link to a line said of it, so that the next page can tell whether the line has moved.
// It is kept for all tabs, since the link may open in a new one.
import { textsFrom } from "./view.js";

const KEY = "link";

function textsOf(link) {
  if (link.closest(".switcher")) return textsFrom(document.querySelector(".listing"), parseInt(link.hash.slice(1)));
  if (!link.matches(".n")) return link.closest(".code") ? [link.textContent] : null;
  const pieces = link.parentElement.querySelector("code")?.textContent.split("…");
  return pieces && [pieces.reduce((a, b) => (b.length > a.length ? b : a)).trim()];
}

function note({ target }) {
  const link = target.closest("a[href*='/xref/']");
  const texts = link?.hash && textsOf(link);
  const { generation } = document.documentElement.dataset;
  if (texts) localStorage.setItem(KEY, JSON.stringify({ to: link.pathname + link.hash, generation, texts, isSwitch: Boolean(link.closest(".switcher")) }));
}

/** It is null unless it led here. */
export function takeLink() {
  const link = JSON.parse(localStorage.getItem(KEY));
  if (link?.to !== location.pathname + location.hash) return null;
  localStorage.removeItem(KEY);
  return link;
}

// On the window, so that the switcher's link has its line by then.
for (const event of ["click", "auxclick", "contextmenu"]) addEventListener(event, note);
