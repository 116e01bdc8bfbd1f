// In code, a drag selects text, though it starts on a name.

// A drag that ends on the same name is also a click. A hand that only trembles still follows the link.
const LEAST_DRAG = 5;

let pressedAt = null;

/** Chromium starts no selection in a link, so the name is none while the button is down. */
addEventListener("mousedown", ({ target, button, shiftKey, ctrlKey, metaKey, clientX, clientY }) => {
  const name = !(button || shiftKey || ctrlKey || metaKey) && target.closest?.(".code:not(svg) a[href]:not(.n)");
  pressedAt = name && [clientX, clientY];
  if (!name) return;
  const href = name.getAttribute("href");
  name.draggable = false;
  name.removeAttribute("href");
  addEventListener("mouseup", () => {
    name.setAttribute("href", href);
    if (getSelection().isCollapsed) name.focus({ preventScroll: true });
  }, { capture: true, once: true });
}, { capture: true });

addEventListener("click", (event) => {
  const isDrag = event.detail && pressedAt && Math.hypot(event.clientX - pressedAt[0], event.clientY - pressedAt[1]) >= LEAST_DRAG;
  if (isDrag && !getSelection().isCollapsed) event.preventDefault();
}, { capture: true });
