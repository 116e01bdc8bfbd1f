// A large file arrives as plain text. Each chunk gets its colour and links as it nears the view.
import { markSelection } from "./anchors.js";
import { fetchFragment } from "./fragments.js";
import { relight } from "./occurrences.js";

async function paint(chunk) {
  nearing.unobserve(chunk);
  const aside = chunk.matches(".aside *");
  const html = await fetchFragment("chunk", chunk, { first: chunk.dataset.pending, aside });
  if (html === null) return;
  // Line by line, so that the line that the view is anchored to stays in the page.
  const painted = Object.assign(document.createElement("template"), { innerHTML: html });
  const lines = chunk.querySelectorAll(".l");
  painted.content.querySelectorAll(".l").forEach((line, place) => lines[place].replaceChildren(...line.childNodes));
  delete chunk.dataset.pending;
  markSelection();
  relight();
}

const nearing = new IntersectionObserver(
  (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => paint(target)),
  { rootMargin: "150% 0px" },
);
document.querySelectorAll("[data-pending]").forEach((chunk) => nearing.observe(chunk));
