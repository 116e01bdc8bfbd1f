// `#12`, `#12-20`, and `#name` for the line that defines a name.

const SETTLING_FRAMES = 4;

function lineOfName() {
  const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name");
  const named = [...document.querySelectorAll(".outline a")].filter(
    (entry) => entry.textContent.replace(/^[@%]/, "") === name,
  );
  return (named.find((entry) => !entry.matches(".declared")) ?? named[0])?.hash;
}

function selectedRange() {
  const [, from, to] = (lineOfName() ?? location.hash).match(/^#L?(\d+)(?:-L?(\d+))?$/) ?? [];
  return from ? [+from, +(to ?? from)].sort((a, b) => a - b) : null;
}

export function markSelection() {
  for (const line of document.querySelectorAll(".l.selected")) line.classList.remove("selected");
  const [first, last] = selectedRange() ?? [1, 0];
  for (let number = first, line; number <= last && (line = document.getElementById(number)); number++) {
    line.classList.add("selected");
  }
}

/** The server never sees an anchor, so it may have sent another part of a large file. */
function isInAnotherPart(line) {
  const { first, last, lines } = document.getElementById("parts")?.dataset ?? {};
  return line >= 1 && line <= +lines && (line < +first || line > +last);
}

function goToSelection() {
  const line = selectedRange()?.[0];
  if (isInAnotherPart(line)) return location.replace(`?line=${line}${location.hash}`);
  markSelection();
  settleOn(document.querySelector(".l.selected"), SETTLING_FRAMES);
}

/** The chunks around a line get their true heights only once they are in view, and move it. */
function settleOn(line, frames) {
  line?.scrollIntoView();
  if (line && frames) requestAnimationFrame(() => settleOn(line, frames - 1));
}

document.querySelector(".listing:not(.aside)").addEventListener("click", (event) => {
  if (!event.target.matches(".n") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const line = +event.target.dataset.n;
  const from = event.shiftKey ? selectedRange()?.[0] : undefined;
  const range = from && from !== line ? [from, line].sort((a, b) => a - b) : [line];
  history.replaceState(null, "", `#${range.join("-")}`);
  markSelection();
});
addEventListener("hashchange", goToSelection);

// After "back" and "reload", the browser restores the scroll position itself.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") goToSelection();
else markSelection();
