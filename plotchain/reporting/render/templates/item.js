// What an open item shows: its question, its plot, each field with its verdict, and the replies.

function fieldsOf(attempt) {
  let marked = 0;
  return attempt.fields.map((parts) => {
    const [name, answer, truth, allowed, error, passed, checkpoint, abstained, cause, explanation, points] = parts;
    const marks = points && { place: points[0], truth: points[1], allowed: points[2], answer: points[3], heading: points[4] };
    return { name, number: marks && ++marked, answer, truth, allowed, error, passed, checkpoint, abstained, cause, explanation, marks };
  });
}

// Of several repeats, the first without a reply, or else the first that failed.
const worstAttempt = (attempts) =>
  attempts.find(({ passed }) => passed === null) ?? attempts.find(({ passed }) => !passed) ?? attempts[0];

const passCount = ({ passes }) => `${passes.filter(Boolean).length} of ${passes.length}`;

const own = (table, name) => (table && Object.hasOwn(table, name) ? table[name] : "");

function meaning(row, name) {
  const start = `- ${name}: `;
  const defined = data.texts[row.prompt]?.split("\n").find((text) => text.startsWith(start));
  return defined?.slice(start.length) ?? (own(row.units, name) && `in ${row.units[name]}`);
}

function answerCell(field) {
  if (!field) return element("td");
  const verdict = field.passed ? "ok" : field.checkpoint ? "checkpoint-miss" : "miss";
  const value = field.answer === null && !field.abstained ? "none" : figure(field.answer);
  const error = field.error && errorSize(field.error) !== "0" && `${errorSize(field.error)} tol. ${field.error > 0 ? "high" : "low"}`;
  const notes = [field.cause, error, field.marks && field.marks.heading !== null && "off the scale"];
  const small = notes.map((note) => note && element("small", {}, note));
  return element("td", { class: verdict }, `${field.passed ? "✓" : "✗"}\u00a0${value}`, small);
}

function fieldRows(row, field, sides, body) {
  const same = ({ fields }) => fields.find(({ name }) => name === field.name);
  const allowed = field.allowed && element("small", {}, field.allowed.map((end) => figure(end, 5)).join(" to "));
  const formula = own(row.formulas, field.name);
  const before = sides[1];
  const earlier = before && same(before)?.explanation;
  const notes = [
    meaning(row, field.name) && element("p", {}, meaning(row, field.name)),
    formula && element("p", {}, element("code", {}, `= ${formula}`)),
    field.explanation && element("p", { class: "why" }, field.explanation),
    earlier && earlier !== field.explanation && element("p", {}, `${before.name}: ${earlier}`),
  ].filter(Boolean);
  const number = field.marks && element("span", { class: "number" }, String(field.number));
  const name = field.name.split(/(?<=_)/).map((part) => [part, element("wbr")]);
  const truth = element("td", {}, field.truth === null ? "not shown" : figure(field.truth), allowed);
  const rows = element(
    "tbody",
    {},
    element("tr", {}, element("th", { scope: "row" }, number, name), sides.map(same).map(answerCell), truth),
    notes.length && element("tr", { class: "notes" }, element("td", { colspan: sides.length + 2 }, notes)),
  );
  const single = (name) => {
    for (const read of body.querySelectorAll(".read")) read.classList.toggle("singled", read.dataset.field === name);
  };
  rows.addEventListener("mouseenter", () => single(field.name));
  rows.addEventListener("mouseleave", () => single(null));
  return rows;
}

function fieldTable(row, sides, body) {
  const { fields } = sides.find((side) => side.fields.length) ?? {};
  if (!fields) return null;
  const rows = (checkpoint) =>
    fields.filter((field) => field.checkpoint === checkpoint).map((field) => fieldRows(row, field, sides, body));
  const names = ["Field", ...sides.map(({ name }) => name), "Truth, allowed"];
  const head = element("thead", {}, element("tr", {}, names.map((name) => element("th", { scope: "col" }, name))));
  const note = "Checkpoints are reads on the way. They explain a miss, but cannot fail the item.";
  const divider = element("tbody", { class: "divider" }, element("tr", {}, element("td", { colspan: names.length }, note)));
  const checkpoints = rows(true);
  return element("table", { class: "fields" }, head, rows(false), checkpoints.length && divider, checkpoints);
}

function reply({ name, attempt, entry }, isAlone) {
  const repeats = entry.passes.length > 1 ? ` (${passCount(entry)} repeats pass)` : "";
  const text = attempt.reply !== null && element("pre", { tabindex: 0 }, attempt.reply);
  const unkept = !attempt.trouble && !text && "An accepted baseline keeps its answers, but not the reply.";
  const note = attempt.trouble ?? unkept;
  return element("div", {}, element("h3", {}, isAlone ? "Reply" : `${name}'s reply`, repeats), note && element("p", { class: "muted" }, note), text);
}

function repeatButtons(attempts, shown, show) {
  const buttons = attempts.map((attempt, position) => {
    const verdict = attempt.passed === null ? "no reply" : attempt.passed ? "passes" : "fails";
    const button = element("button", { type: "button", "aria-pressed": attempt === shown }, `Repeat ${position + 1} ${verdict}`);
    button.addEventListener("click", () => show(attempt));
    return button;
  });
  return buttons.length > 1 && element("p", { class: "repeats" }, buttons);
}

// `runs` are the positions of the run that is shown and, if there is one, of the run that it is compared with.
function itemBody(row, runs, attempt = worstAttempt(row.attempts[runs[0]])) {
  const sides = runs
    .filter((run) => row.entries[run])
    .map((run, position) => {
      const shown = position ? worstAttempt(row.attempts[run]) : attempt;
      return { name: data.runs[run].name, entry: row.entries[run], attempt: shown, fields: fieldsOf(shown) };
    });
  const body = element("div", { class: "body" });
  const showRepeat = (chosen) => {
    const next = itemBody(row, runs, chosen);
    body.replaceWith(next);
    next.querySelector("[aria-pressed=true]").focus();
  };
  const unseen = !data.runs[runs[0]].sawPicture && element("p", { class: "placeholder" }, "No picture was sent.");
  const prompt = element("details", {}, element("summary", {}, "The item's prompt"), element("pre", {}, data.texts[row.prompt]));
  return filled(body, {}, [
    "question" in row && element("p", { class: "question" }, data.texts[row.question]),
    unseen || (row.picture && plot(row.picture, sides)),
    element(
      "div",
      { class: "answers" },
      repeatButtons(row.attempts[runs[0]], attempt, showRepeat),
      fieldTable(row, sides, body),
      element("div", { class: "replies" }, sides.map((side) => reply(side, sides.length === 1))),
      "prompt" in row && prompt,
    ),
  ]);
}
