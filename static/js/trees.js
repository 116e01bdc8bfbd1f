// A closed node of a tree gets its children when it is first opened.

async function open({ target: node }) {
  const url = node.dataset.branch;
  if (!url || !node.open) return;
  delete node.dataset.branch;
  const response = await fetch(url);
  if (response.ok) node.lastElementChild.outerHTML = await response.text();
}

document.addEventListener("toggle", open, { capture: true });
