// A click on "…" opens the whole line.
import { fetchFragment } from "./fragments.js";

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".cut")) return;
  for (const cut of target.parentElement.querySelectorAll(".cut")) {
    fetchFragment("text", cut, { ...cut.dataset }).then((html) => {
      if (html !== null && cut.isConnected) cut.outerHTML = html;
    });
  }
});
