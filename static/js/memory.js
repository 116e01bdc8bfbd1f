// What each entry of the history remembers, for Back, Forward and Reload.
// The entry holds only a key, since browsers limit how often its own state may be written.

const KEPT_ENTRIES = 200;

let key;
let remembered;

function load() {
  key = history.state?.key ?? `place-${Date.now()}-${Math.random().toString(36).slice(2, 6)}`;
  if (!history.state?.key) history.replaceState({ key }, "");
  remembered = JSON.parse(sessionStorage.getItem(key)) ?? {};
}

export const recall = (name) => remembered[name];

export function remember(name, value) {
  remembered[name] = value;
  try {
    sessionStorage.setItem(key, JSON.stringify(remembered));
  } catch {
    // With full storage, only the way back is lost.
  }
}

/** Changes the address's anchor, and stays in the same entry. */
export const setAnchor = (anchor) => history.replaceState(history.state, "", anchor);

/** Makes the address one that outlasts this index. Null removes a parameter. */
export function setParameters(parameters) {
  const url = new URL(location);
  for (const [name, value] of Object.entries(parameters)) value === null ? url.searchParams.delete(name) : url.searchParams.set(name, value);
  history.replaceState(history.state, "", url);
}

const keys = Object.keys(sessionStorage).filter((each) => each.startsWith("place-")).sort();
keys.slice(0, -KEPT_ENTRIES).forEach((each) => sessionStorage.removeItem(each));
load();
addEventListener("popstate", load);
