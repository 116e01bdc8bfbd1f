// Not a module: it has to run before the first paint, and before any other script.
document.documentElement.classList.add("js");
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;

// After signing in as http://user:TOKEN@host/, every relative address has the token in it: fetch
// refuses those, and a copied link would give it away. The browser remembers it without that.
if (new URL(document.baseURI).username || new URL(document.baseURI).password) {
  location.replace(location.origin + location.pathname + location.search + location.hash);
}
