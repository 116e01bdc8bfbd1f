// Back, Forward and Reload return to what was read, and to what had the focus.
// A browser's own way goes by pixels, which are only estimates in a long listing.
import { goToSelection, lineOfName, markSelection, select, selectedRange, shownRange } from "./anchors.js";
import { paint } from "./chunks.js";
import "./copy.js";
import { takeLink } from "./links.js";
import { recall, remember, setParameters } from "./memory.js";
import { markOf, refind } from "./refind.js";
import { say } from "./status.js";
import { goToPlace, lineOf, numberOf, placeIn } from "./view.js";

const listings = [...document.querySelectorAll(".listing")];
const anchored = listings.at(-1);
const linksOn = (line) => [...line.querySelectorAll("a:not(.n)")];
const save = () => remember("view", listings.map(placeIn));

async function restoreFocus(focus) {
  const line = focus && lineOf(listings[focus.listing], focus.number);
  if (!line) return;
  await paint(line.closest(".chunk"));
  if (recall("name") === focus) linksOn(line)[focus.place]?.focus({ preventScroll: true });
}

/** Selects what was marked in another version of the file. Gives what to tell the reader, if anything. */
function reselect(marks) {
  const [top, end] = shownRange();
  const isInOtherPart = ({ number }) => number < top || (number > end && end < +anchored.dataset.lines);
  const ends = marks.map((mark) => (isInOtherPart(mark) ? { number: mark.number, isSure: false } : refind(anchored, mark)));
  const hasMoved = ends.some(({ number }, place) => number !== marks[place].number);
  const isSure = ends.every((each) => each.isSure) && ends[0].number <= ends.at(-1).number;
  if (hasMoved) select(...new Set(ends.map(({ number }) => number)));
  if (!isSure) return marks.length > 1 ? "These may be other lines." : "This may be another line.";
  return hasMoved ? `The ${marks.length > 1 ? "lines were" : "line was"} found again.` : "";
}

/** A link's lines are those of the index, and of the project, that its own page showed. */
function followLink() {
  const [[first], [top, end]] = [selectedRange() ?? [], shownRange()];
  const isOnItsWay = first < top || (first > end && first <= +anchored.dataset.lines);
  const link = !isOnItsWay && takeLink();
  const outcome = link && link.version !== anchored.dataset.version && reselect(link.marks);
  if (outcome) say(`${link.isSwitch ? "This project's file differs." : "The index has changed since the last page was loaded."} ${outcome}`);
}

function saveSelection() {
  const range = lineOfName() ? null : selectedRange();
  remember("selection", range && { version: anchored.dataset.version, marks: [...new Set(range)].map((number) => markOf(anchored, number)) });
}

/** Whether this entry of the history has been read before. */
export let isReturn;

function arrive() {
  const view = recall("view");
  isReturn = Boolean(view);
  if (!view) {
    followLink();
    goToSelection();
    return save();
  }
  const selection = recall("selection");
  const outcome = selection && selection.version !== anchored.dataset.version && reselect(selection.marks);
  markSelection();
  const moves = listings.map((listing, place) => goToPlace(listing, view[place]));
  // In a file that has changed, the focus moves along with the view.
  const name = recall("name");
  if (name && moves[name.listing]) remember("name", { ...name, number: name.number + moves[name.listing] });
  if (view.some((each, place) => each && each.version !== listings[place].dataset.version)) {
    say(`This file has changed since you were here. ${outcome || (moves.some(Boolean) ? "The place was found again by its text." : "")}`.trim());
  }
  save();
  restoreFocus(recall("name"));
}

function saveName({ target }) {
  const [link, line] = [target.closest("a:not(.n)"), target.closest(".l")];
  if (!link || !line) return;
  const listing = listings.indexOf(line.closest(".listing"));
  remember("name", { listing, number: numberOf(line), place: linksOn(line).indexOf(link) });
}

history.scrollRestoration = "manual";
addEventListener("popstate", arrive);
// Lines wrap anew at another width. The scrolling that this causes is not the reader's.
let width = innerWidth;
addEventListener("scroll", () => width === innerWidth && save(), { capture: true, passive: true });
addEventListener("resize", () => {
  if (width !== innerWidth) listings.forEach((listing, place) => goToPlace(listing, recall("view")?.[place]));
  width = innerWidth;
});
addEventListener("click", (event) => (save(), saveName(event)), { capture: true });
addEventListener("focusin", saveName);
document.addEventListener("lines-selected", saveSelection);
if (new URLSearchParams(location.search).has("index")) setParameters({ index: null });
arrive();
