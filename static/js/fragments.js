// The server writes all HTML. Scripts only ask for pieces of it.
import { say } from "./status.js";

const CHANGED = 409;

export const root = document.documentElement.dataset.root;

/** A piece of HTML, or null. Then the page has said why. */
export async function fetchHtml(url) {
  try {
    const response = await fetch(url);
    if (response.ok) return await response.text();
    const why = response.status === CHANGED
      ? "This file has changed since the page was loaded."
      : `A part of this page could not be loaded: ${await reasonOf(response)}.`;
    say(why, "Reload", () => location.reload());
  } catch {
    if (!isLeaving) say("The server does not answer, so a part of this page is missing.", "Reload", () => location.reload());
  }
  return null;
}

async function reasonOf(response) {
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return page.querySelector(".problem")?.textContent ?? `error ${response.status}`;
}

// Leaving a page cancels its requests, which is no failure.
let isLeaving = false;
addEventListener("beforeunload", () => (isLeaving = true));
for (const event of ["pageshow", "pointermove", "keydown"]) addEventListener(event, () => (isLeaving = false));

/** A piece about the file that `element` shows, and about that version of it alone. */
export function fetchFragment(kind, element, parameters) {
  const { path, version } = element.closest("[data-path]").dataset;
  const steps = path.split("/").map(encodeURIComponent).join("/");
  return fetchHtml(`${root}/fragment/${kind}/${steps}?${new URLSearchParams({ ...parameters, v: version })}`);
}

/** The line and column at which an element stands in its file. */
export function positionOf(element) {
  const line = element.closest(".l, [data-line]");
  const before = document.createRange();
  before.setStart(line, 0);
  before.setEndBefore(element);
  let column = [...before.toString()].length + 1;
  for (const cut of before.cloneContents().querySelectorAll(".cut")) {
    column += cut.dataset.end - cut.dataset.start - cut.textContent.length;
  }
  return { line: line.dataset.line ?? line.id, column };
}

// A link that names a position is as much about one version as a fragment is.
document.addEventListener("click", ({ target }) => {
  const link = target.closest("[data-path] a[href*='column='], .viewer .bar a[href*='line=']");
  const shown = link?.closest("[data-path]") ?? document.querySelector(".listing");
  if (link && !link.search.includes("&v=") && !link.matches("#parts *")) link.search += `&v=${shown.dataset.version}`;
});
