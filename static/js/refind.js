// Finding a line again in a file that may differ. What is known of the line is its `mark`: a `number`, and any of
// `name`, which it defines, `text`, which it holds, and `around`, the texts of its neighbours.
import { entriesNamed, lineOfEntry } from "./names.js";
import { lineOf, numberOf } from "./view.js";

const NEIGHBOURS = 10;
const TELLING_CHARACTERS = 200;
// A text that stands on several lines is taken for the same line if this much of its surroundings is there too.
const SURE_LIKENESS = 0.4;

const textOf = (line) => line?.textContent.trim().slice(0, TELLING_CHARACTERS) ?? "";

export function markOf(listing, number) {
  const around = Array.from({ length: 2 * NEIGHBOURS + 1 }, (_, place) => textOf(lineOf(listing, number - NEIGHBOURS + place)));
  return { number, text: around[NEIGHBOURS], around };
}

/** Gives the likeliest line's `number`, and whether that `isSure`. Without any trace of the line, it is the old number. */
export function refind(listing, mark) {
  const lines = [...listing.querySelectorAll(".l")];
  if (mark.around) return bySurroundings(new Map(lines.map((line) => [numberOf(line), textOf(line)])), mark);
  const numbers = mark.name ? linesOfName(lines, mark) : mark.text ? lines.filter((line) => line.textContent.includes(mark.text)).map(numberOf) : [];
  const [nearest = mark.number] = numbers.sort((a, b) => Math.abs(a - mark.number) - Math.abs(b - mark.number));
  return { number: nearest, isSure: numbers.length === 1 || numbers.includes(mark.number) };
}

/** Not every definition is in the outline, and a line that is not painted yet has only its words. */
function linesOfName(lines, { name, qualified = name }) {
  const entries = [qualified, name].map(entriesNamed).find((found) => found.length);
  if (entries) return [...new Set(entries.map(lineOfEntry))];
  const word = new RegExp(`(?<!\\w)${name.replace(/[^\w]/g, "\\$&")}(?!\\w)`);
  const spelling = lines.filter((line) => word.test(line.textContent));
  const defining = spelling.filter((line) => [...line.querySelectorAll(".def")].some((each) => word.test(each.textContent)));
  return (defining.length ? defining : spelling).map(numberOf);
}

function bySurroundings(texts, { number, text, around }) {
  const weights = around.map((each, place) => (place === NEIGHBOURS ? 0 : each.length / Math.abs(place - NEIGHBOURS)));
  const total = weights.reduce((sum, each) => sum + each) || 1;
  const likeness = (line) => weights.reduce((sum, weight, place) => sum + (texts.get(line - NEIGHBOURS + place) === around[place] ? weight : 0), 0) / total;
  const ranked = (numbers) =>
    numbers.map((line) => ({ line, like: likeness(line) })).sort((a, b) => b.like - a.like || Math.abs(a.line - number) - Math.abs(b.line - number));

  const [best, second] = ranked([...texts.keys()].filter((line) => texts.get(line) === text));
  if (best && !second) return { number: best.line, isSure: true };
  if (best?.like >= SURE_LIKENESS) return { number: best.line, isSure: best.like > second.like || best.line === number };
  const [edited] = ranked([...texts.keys()]);
  return { number: edited?.like ? edited.line : number, isSure: false };
}
