// The marks on a plot. They are thin and hollow, to hide little, and differ in shape as well as in colour.

const SYMBOLS = {
  truth: "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  answer: "M-7.5-7.5L-2-2M7.5-7.5L2-2M-7.5 7.5L-2 2M7.5 7.5L2 2",
  baseline: "M0-11L11 0L0 11L-11 0Z",
  place: "M-11-5V-11H-5M5-11H11V-5M11 5V11H5M-5 11H-11V5",
  beyond: "M11-6L17 0L11 6M16-6L22 0L16 6",
  end: "M0-5V5",
};
// Sizes are those on a plot that is shown this wide.
const USUAL_WIDTH = 640;
const APART = 6;
let overlays = 0;

const distance = ([x0, y0], [x1, y1]) => Math.hypot(x1 - x0, y1 - y0);
const angle = ([x0, y0], [x1, y1]) => Math.atan2(y1 - y0, x1 - x0);

// A white edge keeps a line visible on any background.
const outlined = (d) => [shape("path", { d, class: "edge" }), shape("path", { d })];
const line = (points, kind) => shape("g", { class: kind }, outlined(`M${points.join("L")}`));

function placed(kind, [x, y], content, degrees = 0) {
  const transform = `translate(${x} ${y}) rotate(${degrees})`;
  return shape("g", { class: kind, transform }, shape("g", { class: "symbol" }, content));
}

const symbol = (kind, point, degrees) => placed(kind, point, outlined(SYMBOLS[kind]), degrees);

function label(number, point, towards) {
  const at = { x: 17 * Math.cos(towards), y: 17 * Math.sin(towards) };
  return placed("label", point, shape("text", at, String(number)));
}

function answerMarks(kind, marks, truth) {
  if (!marks?.answer) return [];
  const beyond = marks.heading !== null && placed(`${kind}-beyond`, marks.answer, outlined(SYMBOLS.beyond), marks.heading);
  const gap = truth && distance(truth, marks.answer) > APART && line([truth, marks.answer], `${kind}-miss`);
  return [gap, symbol(kind, marks.answer), beyond];
}

function fieldMarks(field, before, unit) {
  const { place, truth, allowed, answer } = field.marks;
  const along = allowed.length ? angle(allowed[0], allowed.at(-1)) : -Math.PI / 4;
  const ends = allowed.length ? [allowed[0], allowed.at(-1)] : [];
  const isFar = (point, pixels) => point && (!truth || distance(point, truth) > pixels * unit);
  return shape(
    "g",
    { class: `read ${field.passed && before?.passed !== false ? "right" : "wrong"}`, "data-field": field.name },
    shape("title", {}, field.name),
    answerMarks("baseline", before?.marks, !before?.passed && truth),
    allowed.length && line(allowed, "allowed"),
    ends.map((end) => symbol("end", end, (along * 180) / Math.PI)),
    truth && [symbol("truth", truth), label(field.number, ends[1] ?? truth, along - 0.6)],
    answerMarks("answer", field.marks, !field.passed && truth),
    isFar(place, APART) && [symbol("place", place), label(field.number, place, Math.PI)],
    isFar(answer, 8 * APART) && label(field.number, answer, along - Math.PI / 2),
  );
}

// `width` and `height` are the whole picture's, even where a smaller preview is shown.
function overlay(fields, fieldsBefore, width, height) {
  const unit = Math.max(width, height) / USUAL_WIDTH;
  const before = (field) => fieldsBefore.find(({ name }) => name === field.name);
  const drawn = fields.filter((field) => field.marks).map((field) => fieldMarks(field, before(field), unit));
  drawn.sort((a, b) => a.classList.contains("wrong") - b.classList.contains("wrong"));
  // However many marks pile up at a truth, the ink at its centre stays in sight.
  const holes = fields.map(({ marks }) => marks?.truth && placed("hole", marks.truth, shape("circle", { r: 4.5 })));
  const id = `holes-${++overlays}`;
  const svg = shape(
    "svg",
    { class: "marks", viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
    shape("mask", { id, maskUnits: "userSpaceOnUse" }, shape("rect", { width, height, fill: "white" }), holes),
    shape("g", { mask: `url(#${id})` }, drawn),
  );
  svg.style.setProperty("--unit", unit);
  return svg;
}

// Only the kinds of mark that this plot has.
function key(marks, answerName, baselineName) {
  const middle = [0, 0];
  const entries = [
    [".truth", "Truth", symbol("truth", middle)],
    [".allowed", "Allowed", shape("g", { class: "allowed" }, outlined("M-10-5V5M-10 0H10M10-5V5"))],
    [".answer", answerName, symbol("answer", middle)],
    [".baseline", baselineName, symbol("baseline", middle)],
    [".place", "Read here", symbol("place", middle)],
    [".answer-beyond, .baseline-beyond", "Off the scale", symbol("beyond", [-16, 0])],
  ];
  return entries
    .filter(([selector]) => marks.querySelector(selector))
    .map(([, name, sample]) => element("span", {}, shape("svg", { viewBox: "-12 -12 24 24" }, sample), name));
}
