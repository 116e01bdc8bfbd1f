// The blame gutter. `b` shows it, and `B` goes to the file before the current line's commit.
import { currentLine } from "./anchors.js";
import { fetchFragment } from "./fragments.js";
import { setAnchor } from "./memory.js";
import { say } from "./status.js";
import { goToPlace, numberOf, placeIn } from "./view.js";

const LABEL_EVERY = 20;

const button = document.getElementById("blame");
const listing = document.querySelector(".listing");
let loading;
let hunks = [];

/** An entry stands before its line and not in it, so the line's own text stays as it is. */
async function load() {
  button.ariaBusy = true;
  const html = await fetchFragment("blame", listing, { r: button.dataset.revision ?? "" });
  button.ariaBusy = false;
  if (html === null) return (loading = null);
  const { content } = Object.assign(document.createElement("template"), { innerHTML: html });
  hunks = [...content.querySelectorAll(".blame")];
  labelAll();
  if (content.querySelector("p")) say(content.querySelector("p").textContent);
}

/** Only lines that no fold hides get one, so each line stands under its own commit. */
function labelAll() {
  for (const each of listing.querySelectorAll(".blame")) each.remove();
  for (const hunk of hunks) {
    const numbers = Array.from({ length: +hunk.dataset.lines }, (_, step) => +hunk.dataset.first + step);
    numbers.filter(isShown).forEach((number, place) => place % LABEL_EVERY || label(number, hunk, place > 0));
  }
  const selected = listing.querySelector(".l.selected");
  if (selected && hunks.length) label(numberOf(selected), hunkOf(numberOf(selected)), true);
}

function isShown(number) {
  const line = document.getElementById(number);
  const isFolded = line && [...line.classList].some((fold) => listing.classList.contains(`fold-${fold}`));
  return line && (!isFolded || line.matches(".selected, [data-folds]:has(.selected) *"));
}

function label(number, hunk, isAgain) {
  const line = document.getElementById(number);
  if (line.previousElementSibling?.matches(".blame")) return;
  const copy = hunk.cloneNode(true);
  copy.classList.toggle("again", isAgain);
  copy.querySelector(".before")?.setAttribute("href", addressBefore(number, hunk));
  line.before(copy);
}

function addressBefore(number, hunk) {
  const address = new URL(hunk.querySelector(".before").getAttribute("href"), location);
  address.searchParams.set("line", +hunk.dataset.then + number - hunk.dataset.first);
  return address;
}

const hunkOf = (number) => hunks.findLast((each) => +each.dataset.first <= number);

function show(isOn) {
  const place = placeIn(listing);
  listing.classList.toggle("blamed", isOn);
  goToPlace(listing, place);
  button.ariaPressed = isOn;
  const address = new URL(location);
  if (isOn) address.searchParams.set("a", "true");
  else address.searchParams.delete("a");
  setAnchor(address);
  return isOn && (loading ??= load());
}

async function goBefore() {
  await show(true);
  const number = numberOf(currentLine());
  const hunk = hunkOf(number);
  if (!hunk) return;
  if (hunk.querySelector(".before")) location.assign(addressBefore(number, hunk));
  else say(hunk.querySelector("a") ? "No earlier version of this file can be shown." : "This line is not committed.");
}

const toggle = () => show(!listing.matches(".blamed"));

document.addEventListener("lines-selected", labelAll);
new MutationObserver(labelAll).observe(listing, { attributeFilter: ["class"] });
button.addEventListener("click", toggle);
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input:not([type=checkbox])")) return;
  ({ b: toggle, B: goBefore })[event.key]?.();
});
if (new URLSearchParams(location.search).get("a") === "true") {
  listing.classList.add("blamed");
  button.ariaPressed = true;
  loading = load();
}
