// A large file arrives as plain text. Each chunk gets its colour and links as it nears the view.
import { fetchFragment } from "./fragments.js";

const paintings = new WeakMap();

/** Resolves once the chunk is painted, or cannot be. A failure is tried again when next asked. */
export function paint(chunk) {
  if (chunk.dataset.pending && !paintings.has(chunk)) {
    paintings.set(chunk, fill(chunk).finally(() => paintings.delete(chunk)));
  }
  return paintings.get(chunk);
}

/** A point in the chunk becomes a count of characters, which outlasts the painting. */
function placeOf(chunk, node, offset) {
  if (!chunk.contains(node)) return { node, offset };
  const before = new Range();
  before.setStart(chunk, 0);
  before.setEnd(node, offset);
  return { count: before.toString().length };
}

function pointOf(chunk, { node, offset, count }) {
  if (node) return [node, offset];
  const texts = document.createTreeWalker(chunk, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && count > texts.currentNode.length) count -= texts.currentNode.length;
  return [texts.currentNode, Math.min(count, texts.currentNode.length)];
}

async function fill(chunk) {
  const aside = chunk.matches(".aside *");
  const html = await fetchFragment("chunk", chunk, { first: chunk.dataset.pending, aside });
  if (html === null) return;
  // Line by line, so that the line that the view is anchored to stays in the page.
  const painted = Object.assign(document.createElement("template"), { innerHTML: html });
  const lines = chunk.querySelectorAll(".l");
  const selection = getSelection();
  const ends = [placeOf(chunk, selection.anchorNode, selection.anchorOffset), placeOf(chunk, selection.focusNode, selection.focusOffset)];
  painted.content.querySelectorAll(".l").forEach((line, place) => lines[place].replaceChildren(...line.childNodes));
  if (ends.some(({ count }) => count !== undefined)) selection.setBaseAndExtent(...ends.flatMap((end) => pointOf(chunk, end)));
  delete chunk.dataset.pending;
  nearing.unobserve(chunk);
  document.dispatchEvent(new Event("chunk-painted"));
}

const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => paint(target)),
  { rootMargin: "150% 0px" },
);
document.querySelectorAll("[data-pending]").forEach((chunk) => nearing.observe(chunk));

// Painting would wipe the browser's own mark on a match, so it is done while the reader types.
const MOST_PAINTED_FOR_FIND = 150;
addEventListener("keydown", async ({ key, ctrlKey, metaKey }) => {
  const pending = key === "f" && (ctrlKey || metaKey) ? document.querySelectorAll("[data-pending]") : [];
  if (pending.length <= MOST_PAINTED_FOR_FIND) for (const chunk of pending) await paint(chunk);
});
