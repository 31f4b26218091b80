"""The reply that a careful reader would give: right, and no more exact than a picture allows."""

import json
import math
from typing import Any

from plotchain.dataset.curves.axes import Axis
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.policy import Policy

# Of the tolerance. Rounding uses up at most half of this, and the points that a curve leaves out another quarter.
_COARSEST_DIGIT = 0.5
_LEFT_OUT = 0.25


def target_of(item: Item, policy: Policy) -> str:
    """The checkpoints come first, so that a model learns to read before it calculates."""
    fields = sorted(item.asked, key=lambda field: not field.checkpoint)
    return json.dumps({field.name: _reading(field, policy.tolerance_of(item, field)) for field in fields})


def _reading(field: Field, tolerance: Tolerance) -> Any:
    if field.truth is None:
        return None
    if not isinstance(field, CurveField):
        return _rounded(field.truth, tolerance.margin(field.truth))
    share = tolerance.relative
    points = field.fewest_points(_LEFT_OUT * share)
    return [[_rounded_on(field.x_axis, x, share), _rounded_on(field.y_axis, y, share)] for x, y in points]


def _rounded(value: float, margin: float) -> float:
    if margin:
        value = round(value, -math.floor(math.log10(_COARSEST_DIGIT * margin)))
    return int(value) if value == int(value) else value


def _rounded_on(axis: Axis, value: float, share: float) -> float:
    place = axis.share(value)
    return _rounded(value, min(abs(axis.value(place + step) - value) for step in (-share, share)))
