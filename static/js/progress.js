// An open page follows the index: it shows the work under way, and learns when it is out of date.
import { fetchFragment, root } from "./fragments.js";
import { say } from "./status.js";

const BUSY_MS = 1000;
const IDLE_MS = 2000;
// The update after a save is over within a second, and is not worth a notice.
const POLLS_BEFORE_UPDATE_SHOWS = 3;

const notice = document.getElementById("progress");
const fuller = document.getElementById("fuller");
const work = () => document.getElementById("work");
const isPartial = () => "partial" in work().dataset;

// A page that was made during an update is whole, unless it says otherwise.
const mayGrow = isPartial() || document.querySelector(".so-far");
const hasNothingYet = document.querySelector("#waiting, [data-empty] .so-far");
let awaited = mayGrow ? notice.dataset.awaits.split(" ").filter(Boolean) : [];
let isProvisional = Boolean(document.getElementById("provisional"));
let busyPolls = 0;

function showOrHide() {
  notice.hidden = fuller.hidden && !isPartial() && busyPolls < POLLS_BEFORE_UPDATE_SHOWS;
}

/** A page about one file is out of date only if that file is, which the fetch itself tells. */
async function tellIfOutdated() {
  if (document.querySelector("main[data-whole-index]") && !awaited.length && fuller.hidden) {
    say("The index has changed since this page was loaded.", "Reload", () => location.reload());
  }
  for (const shown of document.querySelectorAll(".listing:not([data-version='']), #graph")) {
    const answer = await fetchFragment("version", shown, {});
    if (isProvisional && answer === "") [isProvisional, fuller.hidden] = [false, false];
  }
}

async function take(next) {
  const [before, now] = [work().dataset, next.dataset];
  const isNew = now.generation !== before.generation;
  const isTyping = document.activeElement.value;
  if (hasNothingYet && !isTyping && (isNew || now.stages !== before.stages)) return location.reload();
  if (!next.isEqualNode(work())) work().replaceWith(next);
  busyPolls = now.stages ? busyPolls + 1 : 0;
  const left = awaited.filter((stage) => now.stages.includes(stage));
  if (left.length < awaited.length) fuller.hidden = false;
  awaited = left;
  if (isNew) await tellIfOutdated();
  showOrHide();
}

/** Null if the server does not answer. It may be restarting, and the page is still good. */
async function fetchWork() {
  try {
    const response = await fetch(`${root}/fragment/progress`);
    return response.ok ? new Range().createContextualFragment(await response.text()).firstElementChild : null;
  } catch {
    return null;
  }
}

let timer;

async function poll() {
  const next = document.hidden ? null : await fetchWork();
  if (next) await take(next);
  pollLater();
}

function pollLater() {
  clearTimeout(timer);
  timer = setTimeout(poll, work().dataset.stages ? BUSY_MS : IDLE_MS);
}

document.getElementById("show-fuller").addEventListener("click", () => location.reload());
document.getElementById("keep-page").addEventListener("click", () => ((fuller.hidden = true), showOrHide()));
document.addEventListener("visibilitychange", poll);
pollLater();
