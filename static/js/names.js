// Where the open file defines a name, by its outline.

const withoutSigil = (name) => name.replace(/^[@%]/, "");

/** The definitions of a name, or else its declarations. It may have its sigil or its qualifier, which is in an entry's title. */
export function entriesNamed(name) {
  const named = [...document.querySelectorAll(".outline a")].filter(({ lastChild: { textContent: own }, title }) =>
    own === name || withoutSigil(own) === name || (name.includes("::") && title.replace(" ", "::").endsWith(`::${name}`)));
  const definitions = named.filter((entry) => !entry.matches(".declared"));
  return definitions.length ? definitions : named;
}

export const lineOfEntry = (entry) => +entry.getAttribute("href").slice(1);
