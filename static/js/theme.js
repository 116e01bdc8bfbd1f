// Not a module: it has to run before the first paint.
document.documentElement.classList.add("js");
if (localStorage.theme) document.documentElement.dataset.theme = localStorage.theme;
