// The selected lines: `#12`, `#12-20`, and `#name` for the line that defines a name.
import { setAnchor } from "./memory.js";
import { entriesNamed, lineOfEntry } from "./names.js";
import { say } from "./status.js";
import { numberOf, reveal, topLine, topOf } from "./view.js";

const listing = document.querySelector(".listing:not(.aside)");
const thousands = (number) => number.toLocaleString("en");

/** Digits alone are a line, and never the name `@12`. */
export function lineOfName(anchor = location.hash) {
  if (/^#[\d-]*$/.test(anchor)) return undefined;
  const typed = anchor.slice(1);
  const decoded = new URLSearchParams(`name=${typed.replace(/[+&]/g, encodeURIComponent)}`).get("name");
  const [entry] = [typed, decoded].flatMap((name) => [name, name.replace(/\(\)$/, "")]).flatMap(entriesNamed);
  return entry && lineOfEntry(entry);
}

export function selectedRange(anchor = location.hash) {
  const named = lineOfName(anchor);
  const [, from = named, to = from] = (!named && anchor.match(/^#L?(\d+)(?:-L?(\d+))?$/)) || [];
  return from ? [+from, +to].sort((a, b) => a - b) : null;
}

/** The first and the last line in the page, which may be one part of the file. */
export function shownRange() {
  const lines = listing.querySelectorAll(".l");
  return lines.length ? [numberOf(lines[0]), numberOf(lines[lines.length - 1])] : [1, 0];
}

export function markSelection() {
  for (const line of document.querySelectorAll(".l.selected")) line.classList.remove("selected");
  const [first, last] = selectedRange() ?? [1, 0];
  const [top, end] = first < last ? shownRange() : [first, last];
  for (let number = Math.max(first, top); number <= Math.min(last, end); number++) {
    document.getElementById(number)?.classList.add("selected");
  }
  if (first <= end && top <= last && first < last) tellOfRest(first, last, top, end);
  document.dispatchEvent(new Event("lines-selected"));
}

function tellOfRest(first, last, top, end) {
  const lines = +listing.dataset.lines;
  if (Math.max(first, 1) < top || Math.min(last, lines) > end) {
    say(`Of lines ${thousands(first)} to ${thousands(last)}, this part has ${thousands(Math.max(first, top))} to ${thousands(Math.min(last, end))}. Copying takes them all.`);
  } else if (last > lines) {
    say(`The file ends at line ${thousands(lines)}.`);
  }
}

export function select(...range) {
  setAnchor(`#${range.sort((a, b) => a - b).join("-")}`);
  markSelection();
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
  if (number !== undefined) say(`There is no line ${thousands(number)}: this file has ${thousands(lines)}.`);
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
    // In another project, a name says more than its line.
    if (link.closest(".switcher") && line.matches(".selected") && lineOfName()) url.hash = location.hash;
    if (url.pathname.includes("/beside/")) url.searchParams.set("line", numberOf(line));
    if (url.pathname.includes("/same-line/")) {
      url.searchParams.set("line", numberOf(line));
      url.hash = "";
    }
    link.href = url;
  });
}

// A range that goes on in the next part, or the one before, is still selected there.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("#parts a[rel], main p.notice a[href*='line=']");
  if (!link || !selectedRange()) return;
  const [[first, last], [top, end]] = [selectedRange(), shownRange()];
  if (link.rel === "prev" ? first < top : last > end) link.hash = location.hash;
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
