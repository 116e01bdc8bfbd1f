// A closed node of a tree gets its children when it is first opened. Back opens it again.
import { fetchHtml } from "./fragments.js";
import { recall, remember } from "./memory.js";

const opened = new Set(recall("branches"));

/** A symbol may occur again below itself, so a node is known by its whole path. */
const pathOf = (node) => (node ? `${pathOf(node.parentElement.closest("[data-branch]"))} ${node.dataset.branch}` : "");

function reopen(within) {
  for (const node of within.querySelectorAll("[data-branch]")) node.open ||= opened.has(pathOf(node));
}

const lists = [...document.querySelectorAll(".trees section > details > .tree")];
let scrolls = recall("scrolls");

/** The nodes come back one by one, so it is done after each until the reader takes over. */
const scrollBack = () => scrolls?.forEach((top, place) => lists[place]?.scrollTo(0, top));
for (const event of ["wheel", "pointerdown", "keydown"]) addEventListener(event, () => (scrolls = null), { passive: true });
for (const list of lists) list.addEventListener("scroll", () => scrolls || remember("scrolls", lists.map((each) => each.scrollTop)));

async function toggled({ target: node }) {
  if (!node.dataset.branch) return;
  opened[node.open ? "add" : "delete"](pathOf(node));
  remember("branches", [...opened]);
  if (!node.open || !node.lastElementChild.matches("a")) return;
  const html = await fetchHtml(node.dataset.branch);
  if (html === null || !node.lastElementChild.matches("a")) return;
  node.lastElementChild.outerHTML = html;
  reopen(node);
  scrollBack();
}

document.addEventListener("toggle", toggled, { capture: true });
reopen(document);
scrollBack();
