"""How many items would pass at tighter and looser tolerances. It is plain SVG, since a run loads no matplotlib."""

from collections.abc import Sequence
from typing import NamedTuple

import htpy as h

from plotchain.reporting.render import wording
from plotchain.reporting.schema import ScaledRate

_FIRST_X = 29
_X_STEP = 47
_ZERO_Y = 132
_PIXELS_A_PERCENT = 1.1
_LABEL_ABOVE = 9
# Lines at 100%, 50% and 0%, and one at the tolerance itself.
_GRID = "M8 22H332M8 77H332M8 132H332M217 22V132"


class _Point(NamedTuple):
    x: int
    percent: float
    scale: str

    @property
    def y(self) -> float:
        return _ZERO_Y - _PIXELS_A_PERCENT * self.percent


def tolerance_chart(rates: Sequence[ScaledRate]) -> h.Element | None:
    """None for a run without replies."""
    points = [
        _Point(_FIRST_X + _X_STEP * position, round(100 * rate["items"], 1), wording.scale_name(rate["scale"]))
        for position, rate in enumerate(rates)
        if rate["items"] is not None
    ]
    if not points:
        return None
    in_words = "".join(f" {point.percent}% at {point.scale} times the tolerance;" for point in points)
    return h.section[
        h.h2["At tighter and looser tolerances"],
        h.svg("#curve", viewBox="0 0 340 172", role="img", aria_label=f"Items passed:{in_words}")[
            h.path(".grid", d=_GRID),
            h.polyline(points=" ".join(f"{point.x},{point.y:g}" for point in points)),
            map(_labelled, points),
            h.text(".tick", x=170, y=167)["Items passed, at multiples of each tolerance"],
        ],
    ]


def _labelled(point: _Point) -> h.Element:
    return h.g(transform=f"translate({point.x})")[
        h.circle(cy=f"{point.y:g}", r=3),
        h.text(y=f"{point.y - _LABEL_ABOVE:g}")[f"{point.percent:g}%"],
        h.text(".tick", y=149)[f"{point.scale}×"],
    ]
