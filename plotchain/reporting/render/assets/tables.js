// A table that is wider than the window says so, and its pinned columns never leave half a number in view.

// Where the pinned columns end.
function pinnedEdge(box) {
  const pinned = [...box.querySelectorAll("thead th")].filter((cell) => getComputedStyle(cell).position === "sticky");
  return { count: pinned.length, edge: pinned.at(-1)?.getBoundingClientRect().right ?? 0 };
}

function followScrolling(box) {
  const goesOn = box.scrollLeft + box.clientWidth < box.scrollWidth - 1;
  box.classList.toggle("goes-on", goesOn);
  box.previousElementSibling.hidden = box.scrollWidth <= box.clientWidth + 1;
  const { count, edge } = pinnedEdge(box);
  const room = box.getBoundingClientRect().right - edge;
  const covered = [...box.querySelectorAll("thead th")].map((cell, column) => {
    const { left, width } = cell.getBoundingClientRect();
    // A column that could never be seen whole is better than none.
    return column >= count && left < edge - 4 && width <= room;
  });
  for (const cell of box.querySelectorAll("th, td")) cell.classList.toggle("covered", Boolean(covered[cell.cellIndex]));
}

function uncover(box, cell) {
  const { count, edge } = pinnedEdge(box);
  if (!cell || cell.cellIndex < count) return;
  const { left, right } = cell.getBoundingClientRect();
  const beyond = right - box.getBoundingClientRect().right;
  if (left < edge || beyond > 0) box.scrollLeft += left - edge;
}

for (const box of document.querySelectorAll("section > .scroll")) {
  new ResizeObserver(() => requestAnimationFrame(() => followScrolling(box))).observe(box);
  box.addEventListener("scroll", () => followScrolling(box));
  // Under a finger or the mouse, the table must not move before the click ends.
  box.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && uncover(box, target.closest("th, td")));
}
