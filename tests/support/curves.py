"""Curves for tests: fields to judge by, and tiny datasets whose item n has a picture n + 8 pixels wide."""

import json
import math

from plotchain.dataset.curves.axes import Axis
from plotchain.dataset.fields.curve import CurveField, TrueCurve
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.parsing import Parsed
from tests.support.datasets import number_of, write_lines

UNIT_AXIS = Axis(0, 1)


def sampled(function, count, start=0.0, end=1.0):
    xs = (start + (end - start) * step / (count - 1) for step in range(count))
    return [(x, function(x)) for x in xs]


def judged(truth, answer, *, traced=False, tolerance=0.01, x_axis=UNIT_AXIS, y_axis=UNIT_AXIS, **keywords):
    field = CurveField(name="c", truth=TrueCurve(tuple(truth), traced), x_axis=x_axis, y_axis=y_axis, **keywords)
    return field.judge(Parsed("ok", {"c": tuple(answer)}), Tolerance(0, tolerance))


def capacitance(number, count=60):
    decades = sampled(lambda decade: 100 + 10 * number + 500 / (1 + math.exp(3 * decade)), count, -1, 2)
    return [[10**decade, y] for decade, y in decades]


def curve_line(number=0, **changes):
    axes = {"x_axis": {"from": 0.1, "to": 100, "log": True}, "y_axis": {"from": 0, "to": 1000}, "x_unit": "V"}
    entry = {
        "id": f"item_{number:03}",
        "image_path": f"images/{number}.png",
        "question": "Trace Ciss and Crss, and read the largest Ciss.",
        "ground_truth": {"ciss": capacitance(number), "crss": None, "peak": 600},
        "curves": {"ciss": axes | {"traced": False}, "crss": axes},
        "units": {"ciss": "pF", "crss": "pF"},
        "tolerances": {"ciss": [0, 0.01], "peak": [20, 0]},
    }
    return entry | changes


def write_curve_dataset(folder, items):
    return write_lines(folder, [curve_line(number) for number in range(items)])


def reader(off_by=0.0, count=40):
    """A model that gives each curve this many pF too high."""

    def read(image, prompt=""):
        points = [[x, y + off_by] for x, y in capacitance(number_of(image), count)]
        return json.dumps({"ciss": points, "crss": None, "peak": 605})

    return read
