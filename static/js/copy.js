// Copying gives the selected lines, when no text is selected.
import { selectedRange } from "./anchors.js";
import { fetchFragment } from "./fragments.js";
import { say } from "./status.js";

const listing = document.querySelector(".listing:not(.aside)");
/** The last range that reached into other parts of the file, with its text. */
let fetched = {};

/** The clipboard cannot wait for the server, so the copy is made again once the text is here. */
async function fetchAndCopy(first, last) {
  const text = await fetchFragment("lines", listing, { first, last });
  if (text === null) return;
  fetched = { first, last, text };
  if (!document.execCommand("copy")) say("The lines from other parts have arrived. Copy again.");
}

document.addEventListener("copy", (event) => {
  const lines = [...listing.querySelectorAll(".l.selected")];
  if (!lines.length || !getSelection().isCollapsed || document.activeElement.matches("input")) return;
  event.preventDefault();
  const [first, last] = selectedRange().map((number) => Math.min(Math.max(number, 1), +listing.dataset.lines));
  const count = last - first + 1;
  const isAllHere = lines.length === count;
  if (!isAllHere && (fetched.first !== first || fetched.last !== last)) return fetchAndCopy(first, last);
  event.clipboardData.setData("text/plain", isAllHere ? lines.map((line) => line.textContent).join("") : fetched.text);
  const isCut = isAllHere && lines.some((line) => line.nextElementSibling?.matches(".notice"));
  say(`Copied ${count === 1 ? "1 line" : `${count.toLocaleString("en")} lines`}${isCut ? ", without the end of a line that is too long to show" : ""}.`);
});
