// The numbers beside the marks. Each goes where it is nearest to its own mark and covers no other.

// In sizes of a symbol.
const LABEL_DISTANCES = [17, 32, 47, 62];
const LABEL_SIZE = 15;
const LABEL_DIRECTIONS = 16;

// `others` are the marks of other fields, and `taken` the labels so far.
function spotFor(point, towards, others, taken, { width, height, unit }) {
  const spots = LABEL_DISTANCES.flatMap((reach) =>
    Array.from({ length: LABEL_DIRECTIONS }, (_, step) => {
      const turn = (2 * Math.PI * step) / LABEL_DIRECTIONS;
      const at = [point[0] + reach * unit * Math.cos(towards + turn), point[1] + reach * unit * Math.sin(towards + turn)];
      const nearest = Math.min(...others.map((other) => distance(at, other))) / unit;
      const isOutside = Math.min(at[0], at[1], width - at[0], height - at[1]) < (LABEL_SIZE / 2) * unit;
      const overlaps = taken.some((label) => distance(at, label) < LABEL_SIZE * unit);
      let cost = reach - 2 * Math.cos(turn);
      if (nearest < reach) cost += 100;
      if (nearest < LABEL_SIZE) cost += 100;
      if (isOutside || overlaps) cost += 1000;
      return { at, cost, isPlain: reach === LABEL_DISTANCES[0] && nearest > 1.5 * reach };
    }),
  );
  return spots.reduce((best, spot) => (spot.cost < best.cost ? spot : best));
}

// Where another mark is near, a line ties the number to its own.
function label(number, point, { at, isPlain }, unit) {
  const along = (pixels) => point.map((start, axis) => start + ((at[axis] - start) * pixels) / distance(point, at));
  const leader = !isPlain && line([along(6 * unit), along(distance(point, at) - 6 * unit)], "leader");
  return [leader, placed("label", at, [shape("circle", { r: 6.5 }), shape("text", {}, String(number))])];
}

// Adds its labels to what is drawn of each field. Misses choose their spots first.
function addLabels(marked, surface) {
  const taken = [];
  for (const mine of marked.toSorted((a, b) => b.isWrong - a.isWrong)) {
    const others = marked.filter((other) => other !== mine).flatMap(({ occupied }) => occupied);
    for (const point of mine.labelled) {
      const spot = spotFor(point, mine.towards, others, taken, surface);
      taken.push(spot.at);
      mine.drawn.push(label(mine.field.number, point, spot, surface.unit));
    }
  }
}
