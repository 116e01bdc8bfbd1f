// The card that describes the name under the pointer or the focus.
import { fetchFragment, positionOf } from "./fragments.js";
import { light } from "./occurrences.js";

const SHOW_AFTER_MS = 350;
const HIDE_AFTER_MS = 200;
const MARGIN = 4;
const NARROWEST = 400;
// Besides names: words of RUN lines, strings, keywords, types, attributes and kinds of metadata.
const DESCRIBED = "[data-s], :is(.listing, td[data-path]) :is(.word, .s, .k, .kt, .na, .nd)";

const card = Object.assign(document.createElement("div"), { id: "card", role: "dialog", ariaLabel: "About this name", hidden: true });
document.body.append(card);
let subject = null;
let timer;

function hideCard() {
  clearTimeout(timer);
  subject = null;
  card.hidden = true;
}

function later(action, delay) {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

/** Moves the focus to the links of the highlighted name's card. Esc brings it back. */
export async function enterCard() {
  const name = document.activeElement.closest(DESCRIBED) ?? subject;
  if (!name) return;
  clearTimeout(timer);
  await show(name);
  card.querySelector("a")?.focus({ preventScroll: true });
}

/** Tells whether the focus was in it. */
export function leaveCard() {
  const name = card.contains(document.activeElement) && subject;
  if (name) name.focus({ preventScroll: true });
  hideCard();
  return Boolean(name);
}

card.addEventListener("keydown", (event) => {
  const links = [...card.querySelectorAll("a")];
  if (event.key !== "Tab") return;
  event.preventDefault();
  links.at((links.indexOf(event.target) + (event.shiftKey ? -1 : 1)) % links.length).focus();
});

async function show(name) {
  if (!name.closest("[data-path]").dataset.version) return; // An old revision is in no index.
  subject = name;
  const html = await fetchFragment("card", name, positionOf(name));
  if (subject !== name) return;
  card.innerHTML = html ?? "";
  card.dataset.path = name.closest("[data-path]").dataset.path;
  card.dataset.version = name.closest("[data-path]").dataset.version;
  card.hidden = !html?.trim();
  if (name.matches(":focus-visible") && card.querySelector("a")) {
    card.insertAdjacentHTML("beforeend", '<p class="quiet"><kbd>c</kbd> goes to these links</p>');
  }
  placeBy(name.getBoundingClientRect());
}

/** Below the name or above it if it fits, or else beside it. Only a small window makes it scroll. */
function placeBy(box) {
  const { clientWidth, clientHeight } = document.documentElement;
  const [above, below, left, right] = [box.top, clientHeight - box.bottom, box.left, clientWidth - box.right].map((room) => room - 2 * MARGIN);
  Object.assign(card.style, { maxWidth: "", maxHeight: "" });
  const isBeside = card.offsetHeight > Math.max(above, below) && Math.max(left, right) >= NARROWEST;
  if (isBeside) card.style.maxWidth = `${Math.min(card.offsetWidth + 1, Math.max(left, right))}px`;
  card.style.maxHeight = `${isBeside ? clientHeight - 2 * MARGIN : Math.max(above, below)}px`;
  const { offsetWidth: width, offsetHeight: height } = card;
  const [x, y] = isBeside
    ? [width <= right || right >= left ? box.right + MARGIN : box.left - width - MARGIN, box.top - height / 2]
    : [box.left, height <= below || below >= above ? box.bottom + MARGIN : box.top - height - MARGIN];
  card.style.left = `${Math.max(MARGIN, Math.min(x, clientWidth - width - MARGIN))}px`;
  card.style.top = `${Math.max(MARGIN, Math.min(y, clientHeight - height - MARGIN))}px`;
}

function attend(element) {
  const name = element.closest(DESCRIBED);
  if (card.contains(element)) {
    clearTimeout(timer);
  } else if (name) {
    if (name.dataset.s) light(name);
    later(() => show(name), SHOW_AFTER_MS);
  } else {
    later(hideCard, HIDE_AFTER_MS);
  }
}

// Not "mouseover": that also fires when a key scrolls the page under a resting pointer.
let pointed = null;
document.addEventListener("mousemove", ({ target, buttons }) => {
  if (target !== pointed && !buttons && target instanceof Element) attend((pointed = target));
});
// A selection that is dragged onto the card would reach to the end of the page.
document.addEventListener("mousedown", ({ target }) => card.contains(target) || hideCard());
document.addEventListener("focusin", ({ target }) => attend(target));
document.addEventListener("scroll", () => (card.hidden = true), { passive: true });
addEventListener("hashchange", hideCard);
addEventListener("pagehide", hideCard);
