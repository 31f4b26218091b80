"""The names that families use. Users import them from `plotchain.authoring`."""

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.v2.dice import Dice
from plotchain.suites.v2.drawing.series import ColourField, Curve, Marks
from plotchain.suites.v2.drawing.sheet import Sheet
from plotchain.suites.v2.drawing.spacing import crosses_clearly, spaced
from plotchain.suites.v2.geometry import Floats, Mask, Unfair, to_data, to_pixels
from plotchain.suites.v2.problem import Field, Problem, absent, derived
from plotchain.suites.v2.reads.chase import Leg, chase
from plotchain.suites.v2.reads.colours import area_over, colour_at, field_statistic
from plotchain.suites.v2.reads.curves import crossing, peak, valley, x_at, y_at
from plotchain.suites.v2.reads.marks import count, position
from plotchain.suites.v2.reads.read import Read, first_fair
from plotchain.suites.v2.reads.traces import statistic, tally

__all__ = [
    "ColourField",
    "Curve",
    "Dice",
    "Field",
    "Floats",
    "Leg",
    "Marks",
    "Mask",
    "Problem",
    "Read",
    "Sheet",
    "Tolerance",
    "Unfair",
    "absent",
    "area_over",
    "chase",
    "colour_at",
    "count",
    "crosses_clearly",
    "crossing",
    "derived",
    "field_statistic",
    "first_fair",
    "peak",
    "position",
    "spaced",
    "statistic",
    "tally",
    "to_data",
    "to_pixels",
    "valley",
    "x_at",
    "y_at",
]
