// Which items a view selects, how many that is, and why it may be none.

// The filters that are about a reply, and not about the item.
const FINDINGS = ["cause", "mistake", "status"];
const NOT_FILTERS = ["run", "against", "sort", "search"];
const CHANGES = [data.lost, data.gained, "different"];

const valuesOf = (entry, name) => Object.keys(entry.tags[name] ?? {});
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function changeOf(row, [run, against]) {
  const [now, before] = [row.entries[run].share, row.entries[against]?.share ?? null];
  return now === null || before === null || Math.abs(now - before) < 1e-9 ? 0 : now - before;
}

// Whoever asks for the failing items wants the newly failing ones too, so an item may have several outcomes.
function outcomesOf(row, runs) {
  const { share } = row.entries[runs[0]];
  if (share === null) return ["no reply"];
  const verdict = share === 1 ? "passing" : "failing";
  const change = changeOf(row, runs);
  return change ? [change < 0 ? data.lost : data.gained, verdict, "different"] : [verdict];
}

// An item was gained because the other run missed it. Among changed items, its findings are therefore that run's.
function findingsOf(row, view, runs) {
  const isGained = CHANGES.includes(view.get("outcome")) && changeOf(row, runs) > 0;
  return row.entries[isGained ? runs[1] : runs[0]];
}

function searchedText(row, runs) {
  const { id, tags } = row.entries[runs[0]];
  const attempts = hasDetails() ? runs.flatMap((run) => row.attempts[run] ?? []) : [];
  const said = attempts.map(({ reply, trouble, fields, steps = [] }) => [
    [reply, trouble],
    fields.map(([name]) => name),
    steps.map(({ tool }) => tool),
  ]);
  return [id, Object.values(tags).map(Object.keys), data.texts?.[row.question], said].flat(3).join("\n").toLowerCase();
}

// The rows that a view selects, in its order.
function selected(rows, view, runs) {
  const filters = controls.map(({ name }) => name).filter((name) => !NOT_FILTERS.includes(name) && view.get(name));
  const search = chosen(view, "search").trim().toLowerCase();
  const entry = (row) => row.entries[runs[0]];
  const tags = (row, name) => {
    if (name === "outcome") return outcomesOf(row, runs);
    return valuesOf(FINDINGS.includes(name) ? findingsOf(row, view, runs) : entry(row), name);
  };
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

// The tables count fields, replies and shares of repeats, so the list says how many of those its items hold.
function tally(shown, total, view, runs) {
  const within = (what) => `${what} in ${counted(shown.length, "item")}, of ${total.toLocaleString("en")}`;
  const finding = ["mistake", "cause", "status"].find((name) => view.get(name));
  if (shown.length && finding) {
    const times = sum(shown.map((row) => findingsOf(row, view, runs).tags[finding][view.get(finding)]));
    return within(finding === "status" ? counted(times, "reply", "replies") : counted(times, "field"));
  }
  const changes = shown.map((row) => changeOf(row, runs));
  const [lost, gained] = [-1, 1].map((sign) => Number(sum(changes.map((change) => Math.max(0, sign * change))).toFixed(1)));
  if (CHANGES.includes(view.get("outcome")) && shown.length && ![lost, gained].includes(shown.length)) {
    return within([lost && `${lost} lost`, gained && `${gained} gained`].filter(Boolean).join(" and "));
  }
  return `${shown.length.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}

const linkTo = (view, text) => element("a", { href: `#${view}` }, text);

// What the address asks for and the list cannot show, each as the contents of a paragraph.
function reasonsFor(rows, shown, view, runs) {
  const unknown = ["run", "against"].map((name) => chosen(view, name)).filter((name) => name && runNamed(name) < 0);
  if (unknown.length) return [`This page has no run called “${unknown[0]}”. Its runs are ${data.runs.map(({ name }) => name).join(", ")}.`];
  const has = (some, id) => some.some((row) => row.entries[runs[0]].id === id);
  const missing = [...new Set([...view.getAll("item"), view.get("at")])].filter((id) => id && !has(shown, id));
  const reasons = missing.map((id) => {
    if (!has(rows, id)) return `This run has no item called “${id}”.`;
    return ["The filters hide the item ", linkTo(viewOfItem(only(view, ["run", "against"]), id), id), "."];
  });
  return shown.length ? reasons : [whyEmpty(rows, view, runs), ...reasons];
}

function whyEmpty(rows, view, runs) {
  const outcome = view.get("outcome");
  if (CHANGES.includes(outcome) && runs.length < 2) {
    if (data.runs.length < 2) return "Items change only from one run to another, and this page has one run.";
    const problem = chosen(view, "against") ? "“from” and “to” are the same run" : "there is no “from” run";
    return `Items change only from one run to another, and ${problem}. Choose another under “from”.`;
  }
  const blamed = data.runs[runs[outcome === data.gained ? 1 : 0]];
  if ((view.get("cause") || view.get("mistake")) && !blamed.keepsCauses) return `${blamed.name} is an accepted baseline, which keeps no causes.`;
  if (outcome !== "no reply" || rows.some((row) => row.entries[runs[0]].share === null)) return "No item fits all of these filters.";
  const pointers = Object.entries(data.words.status).map(([status, word]) => {
    const times = sum(rows.map((row) => own(row.entries[runs[0]].tags.status, status) || 0));
    const theirs = new URLSearchParams([...only(view, ["run", "against"]), ["status", status]]);
    return status !== "ok" && times && [" ", linkTo(theirs, `${counted(times, "reply is", "replies are")} ${word}`), ", which counts as wrong."];
  });
  return ["Every item got a reply.", pointers];
}
