// The list of items, as the address has it.

const OPEN_AT_FIRST = data.openAtFirst ?? 3;
const list = document.getElementById("list");
const enlarged = document.getElementById("enlarged");
let built = { basis: "", items: new Map() };

function headline(row, runs, view) {
  const entry = row.entries[runs[0]];
  const [outcome, verdict] = outcomesOf(row, runs);
  const change = outcome === data.lost ? "lost" : outcome === data.gained ? "gained" : "";
  // With repeats, an item can gain and still fail, or lose what it never fully had.
  const stillFails = verdict === "failing" && row.entries[runs[1]].share < 1;
  const tag = stillFails ? `passes ${change === "lost" ? "less" : "more"} often` : outcome;
  const words = (source, name, prefix = "") =>
    valuesOf(source, name)
      .filter((value) => !FINDINGS.includes(name) || !["ok", "missed"].includes(value))
      .map((value) => prefix + (own(data.words[name], value) || value));
  const blamed = findingsOf(row, view, runs);
  const findings = [words(blamed, "status"), words(blamed, "cause"), words(blamed, "mistake", "fits ")].flat().join(", ");
  const facts = [
    [words(entry, "difficulty").filter((word) => word !== "unrated"), words(entry, "level", "level "), words(entry, "look")],
    findings && (blamed === entry ? findings : `${data.runs[runs[1]].name}: ${findings}`),
    valuesOf(entry, "flaky")[0] === "yes" && `flaky: ${passCount(entry)} pass`,
  ];
  return element(
    "summary",
    {},
    !data.truthsOnly && [element("span", { class: `tag ${change || outcome}` }, tag), " "],
    element("b", {}, entry.id),
    " ",
    element("span", { class: "muted" }, facts.flat(2).filter(Boolean).join(", ")),
    entry.error !== null && element("span", { class: "muted error" }, `${errorSize(entry.error)} × tolerance`),
  );
}

function newItem(row, runs, view) {
  const entry = row.entries[runs[0]];
  const item = element("details", { class: "item", "data-id": entry.id, "data-outcome": outcomesOf(row, runs)[0] }, headline(row, runs, view));
  for (const name of Object.keys(entry.tags)) item.dataset[name] = valuesOf(entry, name).join(" ");
  let filledFor = null;
  const fill = () => {
    const wanted = String(viewOfItem(without(currentView(), ["marks"]), entry.id));
    if (filledFor === wanted) return;
    filledFor = wanted;
    item.children[1]?.remove();
    const note = item.appendChild(element("p", { class: "placeholder" }, "This item is still loading."));
    withDetails(() => note.replaceWith(itemBody(row, runs, currentView())));
  };
  item.addEventListener("toggle", () => item.open && fill());
  const setOpen = (open) => {
    if (open) fill();
    item.open = open;
  };
  item.firstChild.addEventListener("click", () => {
    if (!item.open) fill();
    noteOpenItems(entry.id, !item.open);
  });
  return { item, setOpen };
}

// Without filters, the first items are open until the address names others.
function openIds(view, ids) {
  const isPlain = !without(view, ["marks", "repeat", "at", "enlarged", "section"]).size;
  return new Set([...(isPlain ? ids.slice(0, OPEN_AT_FIRST) : view.getAll("item")), view.get("at")]);
}

function showView() {
  const view = currentView();
  const runs = runsOf(view);
  const basis = [runs, CHANGES.includes(view.get("outcome"))].join();
  if (built.basis !== basis) built = { basis, items: new Map() };
  const rows = data.rows.filter((row) => row.entries[runs[0]]);
  const shown = selected(rows, view, runs);
  const open = openIds(view, shown.map((row) => row.entries[runs[0]].id));
  setControls(view);
  const items = shown.map((row) => {
    if (!built.items.has(row)) built.items.set(row, newItem(row, runs, view));
    const { item, setOpen } = built.items.get(row);
    setOpen(open.has(item.dataset.id));
    return item;
  });
  // An item that is moved loses the focus.
  if (items.length !== list.children.length || items.some((item, position) => item !== list.children[position])) {
    list.replaceChildren();
    for (const item of items) list.append(item);
  }
  const reasons = reasonsFor(rows, shown, view, runs).map((reason) => element("p", {}, reason));
  document.getElementById("reasons").replaceChildren(...reasons);
  document.getElementById("reasons").hidden = !reasons.length;
  document.getElementById("shown").textContent = tally(shown, rows.length, view, runs);
  document.getElementById("clear").hidden = shown.length === rows.length;
  showEnlarged(rows.find((row) => row.entries[runs[0]].id === view.get("enlarged")), runs, view);
}

function showEnlarged(row, runs, view) {
  if (!row) return enlarged.close();
  withDetails(() => {
    const close = button({ class: "close" }, () => enlarged.close(), "Close");
    enlarged.replaceChildren();
    filled(enlarged, {}, [close, plot(row, sidesOf(row, runs, view), { isEnlarged: true })]);
    if (!enlarged.open) enlarged.showModal();
  });
}
