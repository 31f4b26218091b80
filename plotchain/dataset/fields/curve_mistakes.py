"""Names how a curve was missed, by finding the change that would have made the answer pass."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from plotchain._util.text import clip
from plotchain.dataset.curves.axes import Axis, Points
from plotchain.dataset.curves.distance import TruthOnAxes, placed, shares
from plotchain.dataset.curves.polyline import Lengths, Places, distances_to_line
from plotchain.dataset.fields.verdict import Mistake

_PREFIX_FACTORS = (1, 1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9, 1e12, 1e-12)
_LONGEST_NAME = 60


class Explanation(NamedTuple):
    mistake: Mistake | None
    sentence: str


@dataclass(frozen=True)
class Miss:
    """A wrong answer, and what it is compared with. `reach` is the tolerance, as a share of the axes."""

    answer: Points
    target: TruthOnAxes
    x_axis: Axis
    y_axis: Axis
    reach: float
    others: Mapping[str, Points]

    def explained(self) -> Explanation:
        places = placed(self.answer, self.x_axis, self.y_axis)
        for name, points in self.others.items():
            other = placed(points, self.x_axis, self.y_axis)
            if self._passes(places, TruthOnAxes(other, self.target.shape, traced=self.target.traced)):
                return Explanation("other_curve", f"The answer follows another curve, {clip(name, _LONGEST_NAME)}.")
        for explanation, changed in self._slips():
            if self._passes(changed, self.target):
                return explanation
        if not all(self.x_axis.has(x) and self.y_axis.has(y) for x, y in self._counted_points()):
            return Explanation(None, "The answer has a value, such as 0, that the logarithmic axis does not have.")
        if self.target.shape == "points" and len(places) != len(self.target.places):
            counts = f"The plot has {len(self.target.places):,} marks, and the answer has {len(places):,}."
            return Explanation("mark_count", counts)
        if (
            self.target.shape != "points"
            and 0 <= self.target.overshoot(places) <= self.reach
            and self._is_short(places)
        ):
            return Explanation("short", "The answer is right as far as it goes, but it covers only part of the curve.")
        for shift in self._likely_shifts(places):
            if self._passes(places - shift, self.target):
                return Explanation("offset", f"The answer has the right form, but it lies {_shift_in_words(shift)}.")
        return Explanation(None, "")

    def _counted_points(self) -> Points:
        if self.target.traced and self.target.shape != "points":
            return tuple(point for point in self.answer if self.x_axis.has(point[0]))
        return self.answer

    def _passes(self, places: Places, target: TruthOnAxes) -> bool:
        return self._spans(places, target) and target.is_met_by(places, self.reach)

    def _spans(self, places: Places, target: TruthOnAxes) -> bool:
        """A quick test that most wrong answers fail: a right one reaches as far as the truth on every side.

        It reaches no further either, unless a person stopped tracing a line early.
        """
        beyond = _extent(places) - _extent(target.places)
        may_go_on = target.traced and target.shape != "points"
        return bool(beyond.min() >= -self.reach and (may_go_on or beyond.max() <= self.reach))

    def _slips(self) -> Iterator[tuple[Explanation, Places]]:
        """The answer with each slip of the pen undone."""
        swapped = placed([(y, x) for x, y in self.answer], self.x_axis, self.y_axis)
        yield Explanation("swapped_axes", "The answer has x and y swapped."), swapped
        values = np.array(self.answer)
        x_by_factor = _spanning(values[:, 0], self.x_axis, self.target.places.real, self.reach)
        y_by_factor = _spanning(values[:, 1], self.y_axis, self.target.places.imag, self.reach)
        for x_factor, y_factor in product(x_by_factor, y_by_factor):
            factors = {name: factor for name, factor in (("x", x_factor), ("y", y_factor)) if factor != 1}
            changed = x_by_factor[x_factor] + 1j * y_by_factor[y_factor]
            if set(factors.values()) == {-1}:
                yield Explanation("sign", f"The answer has the wrong sign in {' and '.join(factors)}."), changed
            elif factors and -1 not in factors.values():
                scales = " and ".join(f"{name} is {_factor_in_words(factor)}" for name, factor in factors.items())
                yield Explanation("unit_prefix", f"The answer has another unit prefix: {scales}."), changed

    def _is_short(self, places: Places) -> bool:
        """A line that only cuts off a narrow peak stays near the truth too, but it reaches both ends."""
        ends = self.target.places[[0, -1]]
        return self.target.shape == "path" or bool(distances_to_line(ends, places).max() > self.reach)

    def _likely_shifts(self, places: Places) -> Iterator[complex]:
        truth = self.target.places
        if self.target.shape == "line":
            ordered = places[places.real.argsort(kind="stable")]
            even = self.target.spread_evenly()
            yield 1j * float(np.mean(np.interp(even.real, ordered.real, ordered.imag) - even.imag))
        yield _middle(places) - _middle(truth)


def _spanning(values: Lengths, axis: Axis, true: Lengths, reach: float) -> dict[float, Lengths]:
    """The values' shares of the axis, once divided by each factor after which they span those of the truth."""
    factors = np.array([*_PREFIX_FACTORS, -1])
    with np.errstate(over="ignore"):
        rows = shares(values / factors[:, None], axis)
    spans = (rows.min(axis=1) <= true.min() + reach) & (rows.max(axis=1) >= true.max() - reach)
    return dict(zip(factors[spans].tolist(), rows[spans], strict=True))


def _extent(places: Places) -> Lengths:
    """How far the places go to the left, to the right, down and up."""
    return np.array([-places.real.min(), places.real.max(), -places.imag.min(), places.imag.max()])


def _middle(places: Places) -> complex:
    return complex(places.real.min() + places.real.max(), places.imag.min() + places.imag.max()) / 2


def _factor_in_words(factor: float) -> str:
    return f"{factor:,.0f} times too large" if factor > 1 else f"{1 / factor:,.0f} times too small"


def _shift_in_words(shift: complex) -> str:
    parts = {"x": shift.real, "y": shift.imag}
    noticeable = {name: part for name, part in parts.items() if abs(part) >= abs(shift) / 4}
    return " and ".join(f"{part:+.1%} of the {name} axis" for name, part in noticeable.items()) + " away"
