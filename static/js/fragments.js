// The server writes all HTML. Scripts only ask for pieces of it.

/** A piece of HTML about the file that `element` shows, or null if there is none to be had. */
export async function fetchFragment(kind, element, parameters) {
  const path = element.closest("[data-path]").dataset.path.split("/").map(encodeURIComponent);
  const root = document.documentElement.dataset.root;
  const url = `${root}/fragment/${kind}/${path.join("/")}?${new URLSearchParams(parameters)}`;
  const response = await fetch(url).catch(() => null);
  return response?.ok ? response.text() : null;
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
