// What an open item shows: its question, its plot, each field with its verdict, and the replies.

function fieldsOf(attempt) {
  let marked = 0;
  return attempt.fields.map((parts) => {
    const [name, truth, allowed, checkpoint, points, curve, answer, error, passed, abstained, cause, explanation] = parts;
    const marks = points && { place: points[0], truth: points[1], allowed: points[2], answer: points[3], heading: points[4] };
    const number = (marks || curve) && ++marked;
    return { name, number, answer, truth, allowed, error, passed, checkpoint, abstained, cause, explanation, marks, curve };
  });
}

// Of several repeats, the first that the filters ask for. Otherwise the first without a reply, or the first that failed.
function attemptFor(attempts, view) {
  const wanted = FINDINGS.filter((name) => view.get(name));
  const isWanted = ({ tags }) => wanted.length && wanted.every((name) => tags?.[name]?.includes(view.get(name)));
  const choices = [isWanted, ({ passed }) => passed === null, ({ passed }) => !passed];
  return choices.map((choice) => attempts.find(choice)).find(Boolean) ?? attempts[0];
}

const passCount = ({ passes }) => `${passes.filter(Boolean).length} of ${passes.length}`;

function meaning(row, name) {
  const start = `- ${name}: `;
  const defined = data.texts[row.prompt]?.split("\n").find((text) => text.startsWith(start));
  return defined?.slice(start.length) ?? (own(row.units, name) && `in ${row.units[name]}`);
}

// How far an answer is off, in the plot's own terms.
function offBy({ answer, truth, allowed, error, curve }, unit) {
  if (curve?.distance > 1) return "off by more than a whole axis";
  if (curve?.distance) return `off by up to ${figure(100 * curve.distance, 2)}% of the axes`;
  if (!error || !allowed) return "";
  // An angle goes the short way round, as its error does.
  const gap = Math.abs(error) < 1e6 ? (Math.abs(error) * (allowed[1] - allowed[0])) / 2 : Math.abs(answer - truth);
  const share = truth && gap < 10 * Math.abs(truth) ? ` (${figure((100 * gap) / Math.abs(truth), 2)}%)` : "";
  return `${`${figure(gap, 3)} ${unit}`.trim()} ${error > 0 ? "high" : "low"}${share}`;
}

function answerCell(field, unit) {
  if (!field) return element("td");
  const verdict = field.passed ? "ok" : field.checkpoint ? "checkpoint-miss" : "miss";
  const value = field.answer === null && !field.abstained ? "none" : figure(field.answer);
  const isOff = field.error && errorSize(field.error) !== "0";
  const notes = [
    isOff && offBy(field, unit),
    isOff && !field.passed && `${errorSize(field.error)}\u00a0× tolerance`,
    field.cause,
    field.marks && field.marks.heading !== null && "off the scale",
  ];
  const small = notes.map((note) => note && element("small", {}, note));
  return element("td", { class: verdict }, `${field.passed ? "✓" : "✗"}\u00a0${value}`, small);
}

// The runs whose answers are shown. An audit has only truths.
const answering = (sides) => (data.truthsOnly ? [] : sides);

function fieldRows(row, field, sides, body) {
  const same = ({ fields }) => fields.find(({ name }) => name === field.name);
  const share = field.curve && field.truth !== null && row.curves[field.name].tolerance;
  const limits = share ? `within ${figure(100 * share, 3)}% of the axes` : field.allowed?.map((end) => figure(end, 5)).join(" to ");
  const allowed = limits && element("small", {}, limits);
  const formula = own(row.formulas, field.name);
  const before = sides[1];
  const earlier = before && same(before)?.explanation;
  const notes = [
    meaning(row, field.name) && element("p", {}, meaning(row, field.name)),
    formula && element("p", {}, element("code", {}, `= ${formula}`)),
    field.explanation && element("p", { class: "why" }, field.explanation),
    earlier && earlier !== field.explanation && element("p", {}, `${before.name}: ${earlier}`),
  ].filter(Boolean);
  const number = field.number && element("span", { class: "number" }, String(field.number));
  const name = field.name.split(/(?<=_)/).map((part) => [part, element("wbr")]);
  const truth = element("td", {}, field.truth === null ? "not shown" : figure(field.truth), allowed);
  const answers = answering(sides).map((side) => answerCell(same(side), own(row.units, field.name)));
  const rows = element(
    "tbody",
    {},
    element("tr", {}, element("th", { scope: "row" }, number, name), answers, truth),
    notes.length && element("tr", { class: "notes" }, element("td", { colspan: answers.length + 2 }, notes)),
  );
  return singlesOnHover(rows, body, field.name);
}

function fieldTable(row, sides, body) {
  const { fields } = sides.find((side) => side.fields.length) ?? {};
  if (!fields) return null;
  const rows = (checkpoint) =>
    fields.filter((field) => field.checkpoint === checkpoint).map((field) => fieldRows(row, field, sides, body));
  const names = ["Field", ...answering(sides).map(({ name }) => name), "Truth, allowed"];
  const head = element("thead", {}, element("tr", {}, names.map((name) => element("th", { scope: "col" }, name))));
  const note = "Checkpoints are reads on the way. They explain a miss, but cannot fail the item.";
  const divider = element("tbody", { class: "divider" }, element("tr", {}, element("td", { colspan: names.length }, note)));
  const checkpoints = rows(true);
  return element("table", { class: "fields" }, head, rows(false), checkpoints.length && divider, checkpoints);
}

function reply({ name, attempt, entry }, isAlone, body) {
  const repeats = entry.passes.length > 1 ? ` (${passCount(entry)} repeats pass)` : "";
  const text = attempt.reply !== null && element("pre", { tabindex: 0 }, attempt.reply);
  const unkept = !attempt.trouble && !text && "An accepted baseline keeps its answers, but not the reply.";
  const note = attempt.trouble ?? unkept;
  return element(
    "div",
    {},
    attempt.steps && [element("h3", {}, isAlone ? "Steps" : `${name}'s steps`), stepList(attempt.steps, name, body)],
    element("h3", {}, isAlone ? "Reply" : `${name}'s reply`, repeats),
    note && element("p", { class: "muted" }, note),
    text,
  );
}

function repeatButtons(id, attempts, shown) {
  const buttons = attempts.map((attempt, position) => {
    const verdict = attempt.passed === null ? "no reply" : attempt.passed ? "passes" : "fails";
    return button({ "aria-pressed": attempt === shown }, () => showRepeat(id, position + 1), `Repeat ${position + 1} ${verdict}`);
  });
  return buttons.length > 1 && element("p", { class: "repeats" }, buttons);
}

// `runs` are the positions of the run that is shown and, if there is one, of the run that it is compared with.
function sidesOf(row, runs, view) {
  const repeat = repeatOf(view, row.entries[runs[0]].id);
  return runs
    .filter((run) => row.entries[run])
    .map((run, position) => {
      const attempt = (!position && row.attempts[run][repeat - 1]) || attemptFor(row.attempts[run], view);
      return { ...data.runs[run], entry: row.entries[run], attempt, fields: fieldsOf(attempt) };
    });
}

function itemBody(row, runs, view) {
  const sides = sidesOf(row, runs, view);
  const body = element("div", { class: "body" });
  const prompt = element("details", {}, element("summary", {}, "The item's prompt"), element("pre", {}, data.texts[row.prompt]));
  return filled(body, {}, [
    "question" in row && element("p", { class: "question" }, data.texts[row.question]),
    plot(row, sides),
    element(
      "div",
      { class: "answers" },
      repeatButtons(sides[0].entry.id, row.attempts[runs[0]], sides[0].attempt),
      fieldTable(row, sides, body),
      element("div", { class: "replies" }, answering(sides).map((side) => reply(side, sides.length === 1, body))),
      "prompt" in row && prompt,
      element("p", {}, element("a", { class: "own-link", href: `#${viewOfItem(view, sides[0].entry.id)}` }, "Link to this item")),
    ),
  ]);
}
