// The address holds the view: the filters, the order, the open items and whether marks are drawn.
// The controls and the list only ever follow it, so that links, Back and reloading cannot disagree with them.

const controls = [...document.querySelectorAll("#filters [name]")];
const NOT_FILTERS = ["run", "against", "sort", "search"];

const currentView = () => new URLSearchParams(location.hash.slice(1));
const chosen = (view, name) => view.get(name) ?? own(data.defaults, name);

function setAddress(view, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"]({ visited: true }, "", `#${view}`);
}

function setControls(view) {
  for (const control of controls) {
    const value = chosen(view, control.name);
    control.querySelector(".unknown")?.remove();
    // An address may come from another page, whose value no item here has.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.append(element("option", { class: "unknown", value }, value));
    }
    if (control.value !== value) control.value = value;
  }
  const unmarked = view.get("marks") === "off";
  document.body.classList.toggle("unmarked", unmarked);
  for (const toggle of document.querySelectorAll("[name=marks]")) toggle.checked = !unmarked;
}

// The positions of the run that is shown and of the one that it is compared with.
function runsOf(view) {
  const names = [chosen(view, "run"), chosen(view, "against")];
  const [run, against] = names.map((name) => data.runs.findIndex((known) => known.name === name));
  return against < 0 || against === run ? [run] : [run, against];
}

// Whoever asks for the failing items wants the newly failing ones too, so an item has up to two outcomes.
function outcomesOf(row, [run, against]) {
  const [now, before] = [row.entries[run].share, row.entries[against]?.share ?? null];
  if (now === null) return ["no reply"];
  const verdict = now === 1 ? "passing" : "failing";
  const changed = before !== null && Math.abs(now - before) > 1e-9;
  return changed ? [now < before ? data.lost : data.gained, verdict] : [verdict];
}

function searchedText(row, runs) {
  const { id, tags } = row.entries[runs[0]];
  const attempts = hasDetails() ? runs.flatMap((run) => row.attempts[run] ?? []) : [];
  const said = attempts.map(({ reply, trouble, fields }) => [reply, trouble, fields.map(([name]) => name)]);
  return [id, Object.values(tags), data.texts?.[row.question], said].flat(3).join("\n").toLowerCase();
}

// The rows that a view selects, in its order.
function selected(rows, view, runs) {
  const filters = controls.map(({ name }) => name).filter((name) => !NOT_FILTERS.includes(name) && view.get(name));
  const search = chosen(view, "search").trim().toLowerCase();
  const entry = (row) => row.entries[runs[0]];
  const tags = (row, name) => (name === "outcome" ? outcomesOf(row, runs) : (entry(row).tags[name] ?? []));
  const rank = (row) => data.outcomes.indexOf(outcomesOf(row, runs)[0]);
  const orders = new Map([
    ["error", (a, b) => (entry(b).error ?? -1) - (entry(a).error ?? -1)],
    ["id", (a, b) => (entry(a).id < entry(b).id ? -1 : 1)],
  ]);
  return rows
    .filter((row) => filters.every((name) => tags(row, name).includes(view.get(name))))
    .filter((row) => !search || searchedText(row, runs).includes(search))
    .sort(orders.get(view.get("sort")) ?? ((a, b) => rank(a) - rank(b)));
}
