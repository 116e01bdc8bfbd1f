// Lighting up the occurrences of one symbol, and stepping through them.

let current = null;

const occurrencesOf = (name) => [
  ...name.closest("[data-path]").querySelectorAll(`[data-s="${name.dataset.s}"]`),
];

export function light(name) {
  const same = name?.classList.contains("lit");
  current = name;
  if (same) return;
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (name) relight();
}

/** Also after more of the file has got its links. */
export function relight() {
  if (current?.isConnected) occurrencesOf(current).forEach((each) => each.classList.add("lit"));
}

export const litName = () => (current?.isConnected ? current : null);

/** Moves the focus by one among `all`, around the ends. */
export function step(all, from, direction) {
  const place = all.indexOf(from);
  const next = all.at(place < 0 ? Math.min(direction, 0) : (place + direction) % all.length);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: "nearest" });
}

export function stepOccurrence(direction) {
  step(occurrencesOf(current), current, direction);
}
