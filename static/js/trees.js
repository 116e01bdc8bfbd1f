// A closed node of a tree gets its children when it is first opened. Back brings back what was open, and how all was scrolled.
import { fetchHtml } from "./fragments.js";
import { restoreFocus } from "./focus.js";
import { recall, remember } from "./memory.js";

const folds = [...document.querySelectorAll("main:has(.trees) details:not([data-branch])")];
const opened = new Set(recall("branches"));

/** A symbol may occur again below itself, so a node is known by its whole path. */
const pathOf = (node) => (node ? `${pathOf(node.parentElement.closest("[data-branch]"))} ${node.dataset.branch}` : "");
const isUnfilled = (node) => node.open && node.lastElementChild.matches("a");

function reopen(within) {
  for (const node of within.querySelectorAll("[data-branch]")) node.open ||= opened.has(pathOf(node));
}

/** The page, and each tree that has arrived. */
const scrollers = () => [document.scrollingElement, ...[...document.querySelectorAll(".trees section")].map((each) => each.querySelector(".tree"))];
let scrolls = recall("scrolls");
const saveScrolls = () => scrolls || remember("scrolls", scrollers().map((each) => each?.scrollTop ?? 0));

/** The nodes come back one by one, so it is done after each, until all are here or the reader takes over. */
function goBack() {
  if (!scrolls) return;
  scrollers().forEach((each, place) => each?.scrollTo(0, scrolls[place]));
  restoreFocus();
  if (![...document.querySelectorAll("[data-branch]")].some(isUnfilled)) scrolls = null;
}

async function toggled({ target: node }) {
  if (folds.includes(node)) remember("folds", folds.map((each) => each.open));
  if (!node.dataset.branch) return;
  opened[node.open ? "add" : "delete"](pathOf(node));
  remember("branches", [...opened]);
  if (!isUnfilled(node)) return;
  const html = await fetchHtml(node.dataset.branch);
  if (html === null || !node.lastElementChild.matches("a")) return;
  node.lastElementChild.outerHTML = html;
  reopen(node);
  goBack();
}

document.addEventListener("toggle", toggled, { capture: true });
if (document.querySelector(".trees")) {
  // The browser would scroll before the trees have arrived. A page with no scrolling saved is left to its anchor.
  history.scrollRestoration = "manual";
  for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, () => (scrolls = null), { passive: true });
  for (const event of ["scroll", "click"]) addEventListener(event, saveScrolls, { capture: true, passive: true });
  recall("folds")?.forEach((isOpen, place) => folds[place] && (folds[place].open = isOpen));
  reopen(document);
  goBack();
}
