// The steps on the way to a reply: a list in their order, and a box on the picture for each part that was looked at.

const stepKey = (runName, position) => `step ${position + 1} of ${runName}`;

// The picture has room for the boxes of one run: the one that is shown, unless only the other has any.
const zoomingSide = (sides) => sides.find(({ attempt, isPreprocessed }) => !isPreprocessed && attempt.steps?.some(({ box }) => box));

function stepList(steps, runName, body) {
  const percent = (share) => `${figure(100 * share, 3)}%`;
  const entries = steps.map(({ tool, arguments: given, box, result, error }, position) => {
    const part = box && `${percent(box[0])} to ${percent(box[2])} across, ${percent(box[1])} to ${percent(box[3])} down`;
    const written = typeof given === "string" ? given : JSON.stringify(given);
    const asked = [part, written !== "{}" && !(part && tool === "zoom") && written].filter(Boolean).join(", ");
    const entry = element(
      "li",
      {},
      tool && element("b", {}, tool, " "),
      asked,
      result && element("small", {}, result),
      error && element("small", { class: "failed" }, `Error: ${error}`),
    );
    return box ? singlesOnHover(entry, body, stepKey(runName, position)) : entry;
  });
  return element("ol", { class: "steps" }, entries);
}

function zoomBoxes({ name, attempt }, { width, height, unit }) {
  const tags = [];
  return attempt.steps.map(({ box }, position) => {
    if (!box) return null;
    const [left, top, right, bottom] = [box[0] * width, box[1] * height, box[2] * width, box[3] * height];
    const corner = [Math.min(left, width - 44 * unit), Math.max(0, top - 14 * unit)];
    // Boxes often share a corner.
    while (tags.some(([x, y]) => Math.abs(x - corner[0]) < 44 * unit && Math.abs(y - corner[1]) < 14 * unit)) corner[1] += 15 * unit;
    tags.push(corner);
    const tag = [shape("rect", { width: 44, height: 14 }), shape("text", { x: 22, y: 7 }, `step ${position + 1}`)];
    return shape(
      "g",
      { class: "read zoom", "data-field": stepKey(name, position) },
      outlined(`M${left} ${top}H${right}V${bottom}H${left}Z`),
      placed("step", corner, tag),
    );
  });
}
