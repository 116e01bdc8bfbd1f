// The selected lines: `#12`, `#12-20`, and `#name` for the line that defines a name.
import { setAnchor } from "./memory.js";
import { say } from "./status.js";
import { numberOf, reveal, topLine, topOf } from "./view.js";

const listing = document.querySelector(".listing:not(.aside)");

/** A name may have its qualifier, which is in the entry's title. */
function lineOfName(anchor = location.hash) {
  const name = new URLSearchParams(`name=${anchor.slice(1)}`).get("name").replace(/^[@%]|\(\)$/g, "");
  const named = [...document.querySelectorAll(".outline a")].filter(
    ({ textContent, title }) => textContent.replace(/^[@%]/, "") === name || (name.includes("::") && title.replace(" ", "::").endsWith(`::${name}`)),
  );
  return (named.find((entry) => !entry.matches(".declared")) ?? named[0])?.hash;
}

function selectedRange(anchor = location.hash) {
  const [, from, to] = (lineOfName(anchor) ?? anchor).match(/^#L?(\d+)(?:-L?(\d+))?$/) ?? [];
  return from ? [+from, +(to ?? from)].sort((a, b) => a - b) : null;
}

export function markSelection() {
  for (const line of document.querySelectorAll(".l.selected")) line.classList.remove("selected");
  const [first, last] = selectedRange() ?? [1, 0];
  for (let number = first, line; number <= last && (line = document.getElementById(number)); number++) {
    line.classList.add("selected");
  }
  document.dispatchEvent(new Event("lines-selected"));
}

export function select(...range) {
  setAnchor(`#${range.sort((a, b) => a - b).join("-")}`);
  markSelection();
}

export function moveSelection(lines) {
  const range = !lineOfName() && selectedRange();
  if (range) select(...new Set(range.map((each) => each + lines)));
}

/** The selected line while it is in view, or else the top one. */
export function currentLine() {
  const selected = listing.querySelector(".l.selected");
  return selected && isInView(selected) ? selected : topLine(listing);
}

function isInView(line) {
  const { top } = line.getBoundingClientRect();
  return top >= topOf(listing) && top < innerHeight;
}

export function goToSelection() {
  const number = selectedRange()?.[0];
  const lines = +listing.dataset.lines;
  markSelection();
  const line = listing.querySelector(".l.selected");
  if (line) return reveal(line);
  // The server never sees an anchor, so it may have sent another part of a large file.
  if (number >= 1 && number <= lines) {
    const url = new URL(location);
    url.searchParams.set("line", number);
    return location.replace(url);
  }
  if (number !== undefined) say(`There is no line ${number.toLocaleString("en")}: this file has ${lines.toLocaleString("en")}.`);
  else if (location.hash && document.querySelector(".viewer")) say("The anchor is no line, and no name in the outline.");
}

/** Selects the next line that is shown, and puts the focus there, so that Tab goes on from it. */
export function stepLine(direction) {
  const focused = listing.contains(document.activeElement) && document.activeElement.closest(".l");
  let line = focused && isInView(focused) ? focused : currentLine();
  if (line === focused || line?.matches(".selected")) {
    do line = document.getElementById(numberOf(line) + direction);
    while (line && !line.checkVisibility());
  }
  if (!line) return;
  select(numberOf(line));
  focusLine(line);
  reveal(line, { ifNeeded: true });
}

export function focusLine(line) {
  line.tabIndex = -1;
  line.focus({ preventScroll: true });
}

listing.addEventListener("click", (event) => {
  if (!event.target.matches(".n") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const line = +event.target.dataset.n;
  const from = event.shiftKey ? selectedRange()?.[0] : undefined;
  getSelection().removeAllRanges();
  select(...(from && from !== line ? [from, line] : [line]));
  focusLine(event.target.parentElement);
});

// These links lead to another view of the same file, and take the reader's line along.
for (const event of ["pointerover", "focusin", "click"]) {
  document.addEventListener(event, ({ target }) => {
    const link = target.closest?.("a[data-keeps-line]");
    const line = link && (listing.querySelector(".paired:not(.selected)") ?? currentLine());
    if (!line) return;
    const url = new URL(link.href);
    // The attribute's value is what a forge puts before a line's number.
    const [prefix, range] = [link.dataset.keepsLine, line.matches(".selected") ? selectedRange() : [numberOf(line)]];
    url.hash = prefix ? prefix + range[0] : [...new Set(range)].join("-");
    if (url.pathname.includes("/beside/")) url.searchParams.set("line", numberOf(line));
    if (url.pathname.includes("/same-line/")) {
      url.searchParams.set("line", numberOf(line));
      url.hash = "";
    }
    link.href = url;
  });
}

document.addEventListener("copy", (event) => {
  const lines = [...listing.querySelectorAll(".l.selected")];
  if (!lines.length || !getSelection().isCollapsed || document.activeElement.matches("input")) return;
  event.preventDefault();
  event.clipboardData.setData("text/plain", lines.map((line) => line.textContent).join(""));
  const isCut = lines.some((line) => line.nextElementSibling?.matches(".notice"));
  const count = lines.length === 1 ? "1 line" : `${lines.length.toLocaleString("en")} lines`;
  say(`Copied ${count}${isCut ? ", without the end of a line that is too long to show" : ""}.`);
});

document.getElementById("go-to")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = event.target.elements.line.value.trim();
  const anchor = `#${typed.replace(/^:?(\d+)(?::\d*)*$/, "$1")}`;
  if (!selectedRange(anchor)) return say(`${typed} is no line, and no name in the outline.`);
  location.hash = anchor;
  event.target.reset();
  goToSelection();
  const line = document.getElementById(selectedRange()?.[0]);
  if (line) focusLine(line);
});
