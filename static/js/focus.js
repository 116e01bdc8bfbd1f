// Outside a listing, the browser restores the scrolling, and this the focus.
import { recall, remember } from "./memory.js";

const alike = (href) => [...document.querySelectorAll("main a:not(.listing *)")].filter((link) => link.getAttribute("href") === href);

function save({ target }) {
  const link = target.closest("main a:not(.listing *)");
  // Before the click reaches the document, where a version may be added to the address.
  const href = link?.getAttribute("href");
  if (target.closest("main a")) remember("link", link && [href, alike(href).indexOf(link)]);
}

addEventListener("focusin", save);
addEventListener("click", save, { capture: true });

/** It is done again when a part of the page arrives late. */
export function restoreFocus() {
  const [href, place] = arrivedWith ?? [];
  alike(href)[place]?.focus({ preventScroll: true });
}

const arrivedWith = recall("link");
restoreFocus();
