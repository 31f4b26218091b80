// The marks on a plot. They are thin and hollow, to hide little, and differ in shape as well as in colour.

const SYMBOLS = {
  truth: "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0",
  answer: "M-7.5-7.5L-2-2M7.5-7.5L2-2M-7.5 7.5L-2 2M7.5 7.5L2 2",
  baseline: "M0-11L11 0L0 11L-11 0Z",
  place: "M-11-5V-11H-5M5-11H11V-5M11 5V11H5M-5 11H-11V5",
  beyond: "M11-6L17 0L11 6M16-6L22 0L16 6",
  end: "M0-5V5",
  largest: "M-14 0a14 14 0 1 0 28 0a14 14 0 1 0-28 0",
};
const APART = 6;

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

function answerMarks(kind, marks, truth) {
  if (!marks?.answer) return [];
  const beyond = marks.heading !== null && placed(`${kind}-beyond`, marks.answer, outlined(SYMBOLS.beyond), marks.heading);
  const gap = truth && distance(truth, marks.answer) > APART && line([truth, marks.answer], `${kind}-miss`);
  return [gap, symbol(kind, marks.answer), beyond];
}

// The marks of a number, and the places that want its label.
function numberMarks(field, before, { unit }) {
  const { place, truth, allowed, answer } = field.marks;
  const along = allowed.length ? angle(allowed[0], allowed.at(-1)) : -Math.PI / 4;
  const ends = allowed.length ? [allowed[0], allowed.at(-1)] : [];
  const isFar = (point, pixels) => point && (!truth || distance(point, truth) > pixels * unit);
  const drawn = [
    answerMarks("baseline", before?.marks, !before?.passed && truth),
    allowed.length && line(allowed, "allowed"),
    ends.map((end) => symbol("end", end, (along * 180) / Math.PI)),
    truth && symbol("truth", truth),
    answerMarks("answer", field.marks, !field.passed && truth),
    isFar(place, APART) && symbol("place", place),
  ];
  const labelled = [truth, isFar(place, APART) && place, isFar(answer, 8 * APART) && answer].filter(Boolean);
  return { drawn, labelled, occupied: [truth, place, answer].filter(Boolean), towards: along - Math.PI / 2 };
}
