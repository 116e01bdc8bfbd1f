// Which line of a listing is at the top of the view, and putting one there.

const SETTLING_FRAMES = 40;
const TELLING_LINES = 20;

export const numberOf = (line) => +(line.dataset.line ?? line.id);
let aside;
const asideLines = (listing) => (aside ??= listing.querySelectorAll(".l"));
export const lineOf = (listing, number) =>
  listing.matches(".aside") ? asideLines(listing)[number - 1] : document.getElementById(number);

const paneOf = (listing) => listing.closest(".pane");

/** Where the listing's view begins, in the window. */
export const topOf = (listing) =>
  paneOf(listing)?.getBoundingClientRect().top ?? document.querySelector(".bar").getBoundingClientRect().bottom;

export function topLine(listing) {
  const top = topOf(listing);
  const isBelow = (element) => element.getBoundingClientRect().bottom > top + 1;
  for (let chunk = firstBelow(listing.children, top); chunk; chunk = chunk.nextElementSibling) {
    const line = [...chunk.querySelectorAll(".l")].find(isBelow);
    if (line) return line;
  }
  return null;
}

/** A hidden chunk has no place, so the search goes by the next one that has. */
function firstBelow(chunks, top) {
  let [low, high] = [0, chunks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    let shown = middle;
    while (shown < high && !chunks[shown].getClientRects().length) shown++;
    if (shown === high || chunks[shown].getBoundingClientRect().bottom > top + 1) high = middle;
    else low = shown + 1;
  }
  return chunks[low];
}

export function placeIn(listing) {
  const line = topLine(listing);
  return line && {
    number: numberOf(line),
    offset: line.getBoundingClientRect().top - topOf(listing),
    version: listing.dataset.version,
    texts: textsFrom(listing, numberOf(line)),
  };
}

const textsFrom = (listing, number) =>
  Array.from({ length: TELLING_LINES }, (_, below) => lineOf(listing, number + below)?.textContent.slice(0, 100) ?? "");

/** Of the lines from which most of these texts follow one another, the nearest. */
function lineLike(listing, number, texts) {
  const lines = [...listing.querySelectorAll(".l")];
  const wanted = texts.map((text) => text.trim());
  const now = new Map(lines.map((line) => [numberOf(line), line.textContent]));
  let best = { line: null, score: 0 };
  for (const line of lines) {
    const first = numberOf(line);
    const same = wanted.reduce((sum, text, below) => sum + (now.get(first + below)?.includes(text) ? text.length : 0), 0);
    const score = same - Math.abs(first - number) / (now.size + number);
    if (score > best.score) best = { line, score };
  }
  return best.line;
}

const lineAt = (listing, { number, version, texts }) =>
  (version !== listing.dataset.version && lineLike(listing, number, texts)) || lineOf(listing, number);

/** A folded line gives way to the next that is shown. */
function shownFrom(listing, line) {
  if (line.checkVisibility()) return line;
  const lines = [...listing.querySelectorAll(".l")];
  return lines.slice(lines.indexOf(line)).find((each) => each.checkVisibility()) ?? lines.findLast((each) => each.checkVisibility());
}

/** Gives the number of lines by which the place has moved since it was taken. */
export function goToPlace(listing, place) {
  const wanted = place && lineAt(listing, place);
  const line = wanted && shownFrom(listing, wanted);
  if (line) holdAt(listing, line, line === wanted ? place.offset : 0);
  return wanted ? numberOf(wanted) - place.number : 0;
}

const turns = new Map();

/**
 * The chunks around a line get their true heights only once they are in view, and move it.
 * So it is held for a while, or until something else scrolls.
 */
export function holdAt(listing, line, offset) {
  const scroller = paneOf(listing) ?? document.scrollingElement;
  const drift = () => line.getBoundingClientRect().top - topOf(listing) - offset;
  const turn = Symbol();
  let [frames, last] = [SETTLING_FRAMES, null];
  turns.set(listing, turn);
  (function settle() {
    const [scrolled, depth] = [scroller.scrollTop, scroller.scrollTop + drift()];
    const isScrolledAway = last && Math.abs(depth - last.depth) < 1 && Math.abs(scrolled - last.scrolled) > 1;
    if (turns.get(listing) !== turn || isScrolledAway) return;
    scroller.scrollTop = depth;
    last = { depth, scrolled: scroller.scrollTop };
    if (frames--) requestAnimationFrame(settle);
  })();
}

/** Puts the line a little above the middle, unless `ifNeeded` and it can be seen already. */
export function reveal(line, { ifNeeded = false } = {}) {
  const listing = line.closest(".listing");
  const height = paneOf(listing)?.clientHeight ?? innerHeight - topOf(listing) - 40;
  const offset = line.getBoundingClientRect().top - topOf(listing);
  if (!ifNeeded || offset < 0 || offset > height - 20) holdAt(listing, line, Math.round(height * 0.3));
}

for (const event of ["wheel", "touchstart", "pointerdown"]) addEventListener(event, () => turns.clear(), { passive: true });
