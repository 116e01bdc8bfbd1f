// Symbols and paths under the search box. Enter searches, unless an arrow key has chosen one.

const WAIT_MS = 60;

const box = document.querySelector(".search input");
const list = document.getElementById("suggestions");
let timer;

const chosen = () => list.querySelector("[aria-selected]");

function show(html) {
  list.innerHTML = html;
  list.hidden = !list.children.length;
  box.ariaExpanded = !list.hidden;
  box.removeAttribute("aria-activedescendant");
}

async function update() {
  const q = box.value;
  const url = `${document.documentElement.dataset.root}/fragment/suggestions?${new URLSearchParams({ q })}`;
  const response = await fetch(url).catch(() => null);
  const html = response?.ok ? await response.text() : "";
  if (q === box.value && document.activeElement === box) show(html);
}

function choose(direction) {
  const places = [null, ...list.children];
  const next = places.at((places.indexOf(chosen()) + direction) % places.length);
  chosen()?.removeAttribute("aria-selected");
  next?.setAttribute("aria-selected", "true");
  box.setAttribute("aria-activedescendant", next?.id ?? "");
}

box.addEventListener("input", () => {
  chosen()?.removeAttribute("aria-selected");
  clearTimeout(timer);
  timer = setTimeout(update, WAIT_MS);
});
box.addEventListener("keydown", (event) => {
  if (event.key === "ArrowDown" || event.key === "ArrowUp") choose(event.key === "ArrowDown" ? 1 : -1);
  else if (event.key === "Enter" && chosen()) chosen().click();
  else return;
  event.preventDefault();
});
box.addEventListener("blur", () => show(""));
// The box keeps the focus, so that the list is still there when the click ends.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", () => setTimeout(() => box.blur()));
