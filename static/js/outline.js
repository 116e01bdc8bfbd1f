// The function pinned at the top, and the outline that follows it.

const functions = JSON.parse(document.getElementById("functions").textContent);
const pinned = document.getElementById("current-function");
const graphLink = document.getElementById("graph-link");
const entries = [...document.querySelectorAll(".outline a")];
const lineOf = (entry) => +entry.getAttribute("href").slice(1);
let here = null;

/** The selected line while it is in view, or else the top one. */
function currentLine() {
  const bar = pinned.parentElement.getBoundingClientRect();
  const selected = document.querySelector(".l.selected");
  const top = selected?.getBoundingClientRect().top;
  if (top >= bar.bottom && top < innerHeight) return +selected.id;
  const found = document.elementsFromPoint(bar.left + 2, bar.bottom + 6);
  return +found.find((element) => element.matches(".l"))?.id;
}

function follow() {
  const line = currentLine();
  if (!line) return;
  const [first, , name] = functions.findLast(([from, to]) => from <= line && line <= to) ?? [];
  pinned.textContent = name ? `${name}()` : "";
  pinned.href = `#${first ?? 1}`;
  if (graphLink) Object.assign(graphLink, { hidden: !name, href: `${graphLink.dataset.graph}?line=${first}` });

  const entry = entries.findLast((each) => lineOf(each) <= line);
  if (entry === here) return;
  here?.classList.remove("here");
  here = entry;
  if (!entry) return;
  entry.classList.add("here");
  const list = entry.parentElement;
  const offset = entry.offsetTop - list.offsetTop - list.scrollTop;
  if (offset < 0 || offset > list.clientHeight - 20) list.scrollTop += offset - list.clientHeight / 3;
}

// Two frames on, the chunk that was scrolled to has been laid out.
const followSoon = () => requestAnimationFrame(() => requestAnimationFrame(follow));
for (const event of ["scroll", "click", "hashchange"]) addEventListener(event, followSoon, { passive: true });
followSoon();

document.querySelector(".outline input")?.addEventListener("input", ({ target }) => {
  const wanted = target.value.toLowerCase();
  for (const entry of entries) entry.hidden = !entry.title.toLowerCase().includes(wanted);
});
