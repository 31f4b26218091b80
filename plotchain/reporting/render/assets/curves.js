// A curve's truth, its answers and its largest miss, and the chart that takes them where the picture cannot.

// Places come in these parts of the picture's width and height.
const PARTS = 10000;
const CHART = { width: 640, height: 440 };

const inPixels = ([across, down], { width, height }) => [(across * width) / PARTS, (down * height) / PARTS];

// A round pen, on axes that are stretched so that it is as wide as the tolerance each way.
function band({ truth, band: size, shape: form }, surface) {
  if (!size.every(Boolean)) return null;
  const points = truth.map(([across, down]) => [across / size[0], down / size[1]]);
  const d = form === "points" ? points.map((point) => `M${point}h0`).join("") : `M${points.join("L")}`;
  return shape("g", { class: "band", transform: `scale(${inPixels(size, surface)})` }, shape("path", { d }));
}

// `outline` is what the item's replies share: the truth and its band.
function curveMarks(field, before, surface, outline) {
  const pixels = (places) => (places ?? []).map((place) => inPixels(place, surface));
  const [truth, answer, earlier, miss] = [outline.truth, field.curve.answer, before?.curve?.answer, field.curve.miss].map(pixels);
  const drawing = (points, kind, lineKind) => {
    if (outline.shape === "points" || points.length < 2) return points.map((point) => symbol(kind, point));
    return shape("g", { class: lineKind }, shape("path", { d: `M${points.join("L")}` }));
  };
  const isMissed = !field.passed && miss.length;
  const drawn = [
    truth.length && band(outline, surface),
    drawing(truth, "truth", "true-line"),
    drawing(earlier, "baseline", "baseline-line"),
    drawing(answer, "answer", "answer-line"),
    isMissed && [line(miss, "answer-miss"), symbol("largest", miss[0])],
  ];
  const named = truth.length ? truth : answer;
  // Curves tend to meet at their ends, so each is named at another part of its length.
  const labelled = named.length ? [named[Math.floor(named.length * (0.2 + ((0.37 * field.number) % 0.6)))]] : [];
  return { drawn, labelled, occupied: [...truth.filter((_, step) => step % Math.ceil(truth.length / 100) === 0), ...miss], towards: -Math.PI / 2 };
}

function chartAxes({ corners, xTicks, yTicks, xUnit, yUnit }) {
  const [[left, bottom], [right, top]] = corners.map((corner) => inPixels(corner, CHART));
  const xs = xTicks.map(([across, value]) => [inPixels([across, 0], CHART)[0], figure(value)]);
  const ys = yTicks.map(([down, value]) => [inPixels([0, down], CHART)[1], figure(value)]);
  const grid = [...xs.map(([x]) => `M${x} ${top}V${bottom}`), ...ys.map(([y]) => `M${left} ${y}H${right}`)];
  return shape(
    "svg",
    { class: "axes", viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": "The curves on axes of their own" },
    shape("path", { d: grid.join("") }),
    shape("path", { class: "frame", d: `M${left} ${top}H${right}V${bottom}H${left}Z` }),
    xs.map(([x, text]) => shape("text", { x, y: bottom + 20 }, text)),
    ys.map(([y, text]) => shape("text", { class: "y", x: left - 6, y }, text)),
    shape("text", { x: (left + right) / 2, y: bottom + 44 }, xUnit),
    shape("text", { x: left, y: top - 10 }, yUnit),
  );
}

// The names of the curves that have no place in the picture. Those on the same axes share a chart.
function chartsOf(row) {
  const charts = new Map();
  for (const [name, { chart }] of Object.entries(row.curves ?? {})) {
    if (!chart) continue;
    const key = JSON.stringify(chart);
    charts.set(key, { chart, names: [...(charts.get(key)?.names ?? []), name] });
  }
  return [...charts.values()];
}
