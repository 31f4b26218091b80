// The list of items, and the events that change the view.

const OPEN_AT_FIRST = 3;
const list = document.getElementById("list");
let built = { runs: "", items: new Map() };

function headline(row, runs) {
  const entry = row.entries[runs[0]];
  const [outcome, verdict] = outcomesOf(row, runs);
  const change = outcome === data.lost ? "lost" : outcome === data.gained ? "gained" : "";
  // With repeats, an item can gain and still fail, or lose what it never fully had.
  const stillFails = verdict === "failing" && row.entries[runs[1]].share < 1;
  const tag = stillFails ? `passes ${change === "lost" ? "less" : "more"} often` : outcome;
  const words = (name, prefix = "") => (entry.tags[name] ?? []).map((value) => prefix + (own(data.words[name], value) || value));
  const facts = [
    [words("difficulty"), words("level", "level "), words("look")],
    words("status").filter((status) => status !== "ok"),
    [words("cause"), words("mistake", "fits ")],
    entry.tags.flaky?.[0] === "yes" ? `flaky: ${passCount(entry)} pass` : [],
  ];
  return element(
    "summary",
    {},
    element("span", { class: `tag ${change || outcome}` }, tag),
    " ",
    element("b", {}, entry.id),
    " ",
    element("span", { class: "muted" }, facts.flat(2).join(", ")),
    entry.error !== null && element("span", { class: "muted error" }, `error ${errorSize(entry.error)}`),
  );
}

function newItem(row, runs) {
  const { id, tags } = row.entries[runs[0]];
  const item = element("details", { class: "item" }, headline(row, runs));
  Object.assign(item.dataset, tags, { id, outcome: outcomesOf(row, runs)[0], cause: (tags.cause ?? []).join(" ") });
  const fill = () => {
    if (item.children.length > 1) return;
    const note = item.appendChild(element("p", { class: "placeholder" }, "This item is still loading."));
    withDetails(() => note.replaceWith(itemBody(row, runs)));
  };
  item.addEventListener("toggle", () => item.open && fill());
  item.firstChild.addEventListener("click", () => {
    fill();
    const view = currentView();
    const others = view.getAll("item").filter((other) => other !== id);
    view.delete("item");
    for (const open of item.open ? others : [...others, id]) view.append("item", open);
    setAddress(view, { replace: true });
  });
  const setOpen = (open) => {
    if (open) fill();
    item.open = open;
  };
  return { id, item, setOpen };
}

function showView() {
  const view = currentView();
  const runs = runsOf(view);
  if (built.runs !== runs.join()) built = { runs: runs.join(), items: new Map() };
  const rows = data.rows.filter((row) => row.entries[runs[0]]);
  const shown = selected(rows, view, runs);
  const isPlain = [...view.keys()].every((name) => name === "marks");
  const fragment = new DocumentFragment();
  setControls(view);
  shown.forEach((row, position) => {
    if (!built.items.has(row)) built.items.set(row, newItem(row, runs));
    const { id, item, setOpen } = built.items.get(row);
    setOpen(isPlain ? position < OPEN_AT_FIRST : view.getAll("item").includes(id));
    fragment.append(item);
  });
  list.replaceChildren(fragment);
  document.getElementById("shown").textContent = `${shown.length} of ${rows.length}`;
  document.getElementById("clear").hidden = shown.length === rows.length;
}

// Scrolls to the item that the address names last, or else to the list.
function reveal() {
  const id = currentView().getAll("item").at(-1);
  const target = [...list.children].find((item) => item.dataset.id === id)?.firstChild ?? document.getElementById("items");
  target.scrollIntoView();
  target.focus({ preventScroll: true });
}

function viewWith(names, keep) {
  return new URLSearchParams([...currentView()].filter(([name]) => names.includes(name) === keep));
}

document.getElementById("filters").addEventListener("input", ({ target: { name, value } }) => {
  const isTyping = name === "search" && value !== "" && currentView().has("search");
  const view = viewWith([name, "item"], false);
  if (value !== own(data.defaults, name)) view.set(name, value);
  setAddress(view, { replace: isTyping });
  showView();
});

document.addEventListener("change", ({ target }) => {
  if (target.name !== "marks") return;
  const view = viewWith(["marks"], false);
  if (!target.checked) view.set("marks", "off");
  setAddress(view, { replace: true });
  setControls(view);
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const kept = viewWith(link.id === "clear" ? ["run", "against", "sort", "marks"] : ["marks"], true);
  setAddress(new URLSearchParams([...new URLSearchParams(link.hash.slice(1)), ...kept]));
  showView();
  reveal();
});

// On Back the browser restores the scroll position, but an address that was typed or pasted has none.
window.addEventListener("popstate", ({ state }) => {
  enlarged.close();
  showView();
  if (!state && location.hash) reveal();
});

showView();
if (location.hash) reveal();
// Until now a search has had only the ids to go by.
withDetails(() => {
  if (!currentView().has("search")) return;
  showView();
  if (currentView().has("item")) reveal();
});
