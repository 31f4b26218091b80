"""Where an item's curves lie: on its picture if the calibration is known, and otherwise on a chart beside it."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from plotchain.dataset.curves.axes import Axis, Frame, Point, Points, Shape, ordered_by_x, thinned
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.item import Item
from plotchain.reporting.schema import FieldEntry

# Places are whole numbers of these parts of the picture's width and height, which keeps a page small.
_PARTS = 10_000
_MOST_POINTS = 1000
_MOST_TICKS = 7
_CHART = Frame(origin=(0.12, 0.86), x_end=(0.96, 0.86), y_end=(0.12, 0.06))


class DrawnCurve(NamedTuple):
    """A true curve with its axes. Without a `frame`, it goes on a chart."""

    shape: Shape
    x_axis: Axis
    y_axis: Axis
    x_unit: str
    unit: str
    truth: Points
    tolerance: float
    frame: Frame | None

    @classmethod
    def of_field(cls, field: CurveField, tolerance: float) -> "DrawnCurve":
        truth = field.truth.points if field.truth else ()
        return cls(field.shape, field.x_axis, field.y_axis, field.x_unit, field.unit, truth, tolerance, field.frame)

    def outline(self) -> dict[str, Any]:
        """`band` is the width and the height of what passes round a point of the truth."""
        frame = self.frame or _CHART
        spans = (
            max(abs(x_end - origin), abs(y_end - origin))
            for origin, x_end, y_end in zip(frame.origin, frame.x_end, frame.y_end, strict=True)
        )
        band = [round(2 * self.tolerance * span * _PARTS) for span in spans]
        chart = None if self.frame else self._chart()
        truth = self._places(self.truth)
        return {"shape": self.shape, "truth": truth, "tolerance": self.tolerance, "band": band, "chart": chart}

    def marks(self, field: FieldEntry) -> dict[str, Any]:
        """The answer, and the two ends of its largest miss."""
        answer = field["answer"] if isinstance(field["answer"], tuple) else ()
        measured = field.get("curve")
        miss = measured["miss"] if measured else None
        return {
            "answer": self._places(self._as_joined(answer)),
            "miss": self._places((miss["truth"], miss["answer"])) if miss else None,
            "distance": measured["distance"] if measured else None,
        }

    def _as_joined(self, answer: Points) -> Points:
        """A line that was listed in no order is judged in order of x."""
        if self.shape != "line" or not answer:
            return answer
        along = self.x_axis.shares(x for x, _ in answer)
        travelled = sum(abs(after - before) for before, after in pairwise(along))
        is_in_order = travelled <= max(along) - min(along) + 4 * self.tolerance
        return answer if is_in_order else ordered_by_x(answer)

    def _places(self, points: Points) -> list[list[int]]:
        kept = points if self.shape == "points" else thinned(points, _MOST_POINTS)
        shares = zip(self.x_axis.shares(x for x, _ in kept), self.y_axis.shares(y for _, y in kept), strict=True)
        return [[_in_parts(across), _in_parts(down)] for across, down in (self.frame or _CHART).places(shares)]

    def _place(self, point: Point) -> list[int]:
        return self._places((point,))[0]

    def _chart(self) -> dict[str, Any]:
        x_axis = self.x_axis
        y_axis = self.y_axis
        return {
            "corners": [self._place((x_axis.start, y_axis.start)), self._place((x_axis.end, y_axis.end))],
            "xTicks": [[self._place((x, y_axis.start))[0], x] for x in ticks(x_axis)],
            "yTicks": [[self._place((x_axis.start, y))[1], y] for y in ticks(y_axis)],
            "xUnit": self.x_unit,
            "yUnit": self.unit,
        }


def _in_parts(fraction: float) -> int:
    return round(_PARTS * (fraction if abs(fraction) < 1e6 else math.copysign(1e6, fraction)))


def curves_of(judged: Iterable[Mapping[str, FieldEntry]], pictured: Item | None) -> dict[str, DrawnCurve]:
    """From an item's fields in each of its replies. A report holds all but the calibration, which `pictured` has."""
    frames = {field.name: field.frame for field in pictured.asked if isinstance(field, CurveField)} if pictured else {}
    curves = {}
    for fields in judged:
        for name, field in fields.items():
            if name not in curves and (entry := field.get("curve")):
                curves[name] = DrawnCurve(
                    shape=entry["shape"],
                    x_axis=Axis.from_stored(entry["x_axis"]),
                    y_axis=Axis.from_stored(entry["y_axis"]),
                    x_unit=entry["x_unit"],
                    unit=entry["unit"],
                    truth=field["truth"] if isinstance(field["truth"], tuple) else (),
                    tolerance=entry["tolerance"],
                    frame=frames.get(name),
                )
    return curves


def ticks(axis: Axis) -> Sequence[float]:
    """Round values along an axis: powers of ten if it is logarithmic and long enough."""
    low, high = sorted((axis.drawn(axis.start), axis.drawn(axis.end)))
    if axis.log and high - low >= 2:
        decades = range(math.ceil(low), math.floor(high) + 1, math.ceil((high - low) / _MOST_TICKS))
        return [math.copysign(10.0**decade, axis.start) for decade in decades]
    if axis.log and high - low >= 1:
        values = (digit * 10.0**decade for decade in range(math.floor(low), math.ceil(high) + 1) for digit in (1, 2, 5))
        return [math.copysign(value, axis.start) for value in values if low <= math.log10(value) <= high]
    low, high = sorted((axis.start, axis.end))
    smallest_step = (high - low) / _MOST_TICKS
    power = 10.0 ** math.floor(math.log10(smallest_step))
    step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= smallest_step)
    return [count * step for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
