// Back, Forward and Reload return to what was read, and to what had the focus.
// A browser's own way goes by pixels, which are only estimates in a long listing.
import { goToSelection, markSelection, moveSelection, select } from "./anchors.js";
import { paint } from "./chunks.js";
import { takeLink } from "./links.js";
import { recall, remember } from "./memory.js";
import { say } from "./status.js";
import { goToPlace, lineLike, lineOf, numberOf, placeIn } from "./view.js";

const listings = [...document.querySelectorAll(".listing")];
const linksOn = (line) => [...line.querySelectorAll("a:not(.n)")];
const save = () => remember("view", listings.map(placeIn));

async function restoreFocus(focus) {
  const line = focus && lineOf(listings[focus.listing], focus.number);
  if (!line) return;
  await paint(line.closest(".chunk"));
  if (recall("name") === focus) linksOn(line)[focus.place]?.focus({ preventScroll: true });
}

/** A link's line is that of the index, and of the project, that its own page showed. */
function refindLine() {
  const link = takeLink();
  const number = +location.hash.slice(1);
  if (!number || !link || (link.generation === document.documentElement.dataset.generation && !link.isSwitch)) return;
  const defining = [...document.querySelectorAll(".outline a")].filter((entry) => entry.textContent === link.texts[0]);
  const listing = listings.at(-1);
  const isThere = !link.isSwitch && lineOf(listing, number)?.textContent.includes(link.texts[0]);
  const among = defining.map((entry) => lineOf(listing, +entry.hash.slice(1))).filter(Boolean);
  const line = isThere ? lineOf(listing, number) : lineLike(listing, number, link.texts, among.length ? among : undefined);
  if (line && numberOf(line) === number) return;
  if (line) select(numberOf(line));
  const cause = link.isSwitch ? "This project's file differs." : "The index has changed since the last page was loaded.";
  say(`${cause} ${line ? "The line was found again by its text." : "The line's text was not found, so this may be another."}`);
}

/** Whether this entry of the history has been read before. */
export let isReturn;

function arrive() {
  const view = recall("view");
  isReturn = Boolean(view);
  if (!view) {
    refindLine();
    goToSelection();
    return save();
  }
  markSelection();
  const moves = listings.map((listing, place) => goToPlace(listing, view[place]));
  // In a file that has changed, the selection and the focus move along with the view.
  const name = recall("name");
  if (name && moves[name.listing]) remember("name", { ...name, number: name.number + moves[name.listing] });
  if (moves.at(-1)) moveSelection(moves.at(-1));
  if (view.some((each, place) => each && each.version !== listings[place].dataset.version)) {
    say(`This file has changed since you were here.${moves.some(Boolean) ? " The place was found again by its text." : ""}`);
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
arrive();
