// A search shows its first page at once, and after that counts the rest and finds the matchers of a shape.
import { fetchHtml } from "./fragments.js";

const facets = document.querySelector("[data-counting]");

function show(html) {
  if (html === null) return;
  facets.innerHTML = html;
  document.getElementById("file-count").textContent = facets.querySelector("[data-total]").dataset.total;
}

const matchers = document.querySelector("[data-matchers]");

async function fill() {
  if (facets) show(await fetchHtml(facets.dataset.counting));
  if (matchers) matchers.innerHTML = (await fetchHtml(matchers.dataset.matchers)) ?? matchers.innerHTML;
}

fill();
