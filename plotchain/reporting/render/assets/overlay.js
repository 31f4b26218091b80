// Joins the marks of a picture or a chart in one drawing over it, and explains them in a key.

// On a picture that is shown narrower than this, the symbols shrink a little.
const ROOMY_WIDTH = 480;
let overlays = 0;

// `surface` has the whole picture's `width` and `height`, even where a preview is shown, and the `unit` of a symbol.
function overlay(row, sides, names, zooms, surface) {
  const marked = sides[0].fields
    .filter((field) => names.includes(field.name))
    .map((field) => {
      const before = sides[1]?.fields.find(({ name }) => name === field.name);
      const marks = field.curve ? curveMarks(field, before, surface, row.curves[field.name]) : numberMarks(field, before, surface);
      return { field, isWrong: !field.passed || before?.passed === false, ...marks };
    });
  addLabels(marked, surface);
  const groups = marked
    .toSorted((a, b) => a.isWrong - b.isWrong)
    .map(({ field, isWrong, drawn }) =>
      shape("g", { class: `read ${isWrong ? "wrong" : "right"}`, "data-field": field.name }, shape("title", {}, field.name), drawn),
    );
  // However many marks pile up at a truth, the ink at its centre stays in sight.
  const holes = marked.map(({ field }) => field.marks?.truth && placed("hole", field.marks.truth, shape("circle", { r: 4.5 })));
  const { width, height, unit } = surface;
  const id = `holes-${++overlays}`;
  const svg = shape(
    "svg",
    { class: "marks", viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" },
    shape("mask", { id, maskUnits: "userSpaceOnUse" }, shape("rect", { width, height, fill: "white" }), holes),
    shape("g", { mask: `url(#${id})` }, zooms && zoomBoxes(zooms, surface), groups),
  );
  svg.style.setProperty("--unit", unit);
  return svg;
}

// Symbols keep their size on the screen, so the drawing follows the size of its holder.
function keepDrawn(holder, { width, height }, draw) {
  let drawnAt = 0;
  const redraw = () => {
    const shown = holder.clientWidth || drawnAt || ROOMY_WIDTH;
    if (shown === drawnAt) return;
    drawnAt = shown;
    holder.querySelector(".marks")?.remove();
    holder.append(draw({ width, height, unit: (width / shown) * (shown < ROOMY_WIDTH ? 0.8 : 1) }));
    single(holder.closest(".plot"), null);
  };
  redraw();
  new ResizeObserver(redraw).observe(holder);
}

// Fades all marks but those of one field or step. Without a name, the one whose button is pressed counts.
function single(frame, name) {
  if (!frame) return;
  const wanted = name ?? frame.querySelector(".singles [aria-pressed=true]")?.value;
  const reads = [...frame.querySelectorAll(".read")];
  for (const read of reads) read.classList.toggle("singled", read.dataset.field === wanted);
  frame.classList.toggle("singling", reads.some((read) => read.dataset.field === wanted));
}

function singlesOnHover(node, body, name) {
  node.addEventListener("mouseenter", () => single(body.querySelector(".plot"), name));
  node.addEventListener("mouseleave", () => single(body.querySelector(".plot"), null));
  return node;
}

function singleButtons(frame, fields) {
  const press = ({ currentTarget: pressed }) => {
    for (const other of buttons) other.ariaPressed = other === pressed && other.ariaPressed !== "true";
    single(frame, null);
  };
  const buttons = fields.map(({ name, number }) =>
    button({ value: name, title: name, "aria-label": `Show only ${name}`, "aria-pressed": false }, press, String(number)),
  );
  return buttons.length > 1 && element("div", { class: "singles" }, "Show only", buttons);
}

// Only the kinds of mark that this plot has.
function key(frame, sides) {
  const middle = [0, 0];
  const stroke = (kind) => shape("g", { class: kind }, shape("path", { d: "M-9 0H9" }));
  const [answerName, baselineName] = sides.map(({ name }) => name);
  const entries = [
    [".truth", "Truth", symbol("truth", middle)],
    [".true-line", "True curve", stroke("true-line")],
    [".allowed", "Allowed", shape("g", { class: "allowed" }, outlined("M-10-5V5M-10 0H10M10-5V5"))],
    [".band", "Within tolerance", stroke("band")],
    [".answer", answerName, symbol("answer", middle)],
    [".answer-line", answerName, stroke("answer-line")],
    [".baseline", baselineName, symbol("baseline", middle)],
    [".baseline-line", baselineName, stroke("baseline-line")],
    [".largest", "Largest miss", shape("g", { transform: "scale(.7)" }, symbol("largest", middle))],
    [".place", "Read here", symbol("place", middle)],
    [".answer-beyond, .baseline-beyond", "Off the scale", symbol("beyond", [-16, 0])],
    [".zoom", sides[1] ? `Zooms of ${zoomingSide(sides)?.name}` : "Zooms", line([[-9, -7], [9, -7], [9, 7], [-9, 7], [-9, -7]], "zoom")],
  ];
  return entries
    .filter(([selector]) => frame.querySelector(`.marks :is(${selector})`))
    .map(([, name, sample]) => element("span", {}, shape("svg", { viewBox: "-12 -12 24 24" }, sample), name));
}
