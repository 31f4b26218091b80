"""The names that families use. Users import them from `plotchain.authoring`."""

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.engine.dice import Dice
from plotchain.suites.engine.drawing.series import ColourField, Curve, Marks
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.drawing.spacing import crosses_clearly, spaced
from plotchain.suites.engine.geometry import Floats, Mask, Unfair, to_data, to_pixels
from plotchain.suites.engine.problem import Field, Problem, absent, derived
from plotchain.suites.engine.reads.chase import Leg, chase
from plotchain.suites.engine.reads.colours import area_over, colour_at, field_statistic
from plotchain.suites.engine.reads.curves import crossing, peak, valley, x_at, y_at
from plotchain.suites.engine.reads.marks import count, position
from plotchain.suites.engine.reads.read import Read, first_fair
from plotchain.suites.engine.reads.traces import statistic, tally
from plotchain.suites.engine.reads.whole import absent_like, whole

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
    "absent_like",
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
    "whole",
    "x_at",
    "y_at",
]
