"""A fatigue (S-N) curve: Basquin's law down to a knee, and an endurance limit beyond it."""

import math
from dataclasses import replace

import numpy as np

from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y


def build(dice: Dice) -> Problem:
    knee = Point(dice.log_uniform("knee", 4e5, 2e7), dice.log_uniform("endurance", 50, 800))
    early = Point(1e3, knee.y * dice.uniform("strength_ratio", 1.7, 2.8))
    exponent = math.log(knee.y / early.y) / math.log(knee.x / early.x)

    def stress(cycles: Floats | float) -> Floats:
        return early.y * np.power(np.minimum(cycles, knee.x) / early.x, exponent)

    fewest, most = dice.log_uniform("x_start", 90, 600), dice.log_uniform("x_end", 9e7, 6e8)
    x = Axis("Cycles to failure", "", fewest, most, "powers")
    highest = float(stress(fewest))
    y = Axis(
        "Stress amplitude",
        "MPa",
        knee.y * dice.uniform("y_start", 0, 0.7),
        highest / dice.uniform("y_window", 0.68, 0.97),
    )
    asked = Point(1e5, float(stress(1e5)))

    def draw(canvas: Canvas) -> None:
        canvas.guide(canvas.projections(asked))
        canvas.curve(x.samples(), stress(x.samples()))

    return Problem(
        "S-N curve",
        "The plot shows the fatigue strength of a metal against its life. Find the stress amplitude that gives a life "
        "of 100,000 cycles, and the endurance limit.",
        {"stress_at_1e3_mpa": early.y, "basquin_exponent": exponent, "knee_cycles": knee.x},
        x,
        y,
        [
            read_y("stress_at_1e5_mpa", "the stress amplitude at 100,000 cycles", asked, y, 0.04),
            read_y("endurance_limit_mpa", "the stress amplitude of the flat part beyond the knee", knee, y, 0.04),
            read_y("cp_stress_at_1e3_mpa", "the stress amplitude at 1,000 cycles", early, y, 0.04),
            replace(read_x("cp_knee_cycles", "the life at which the curve turns flat", knee, x, 0.25), unit="cycles"),
        ],
        draw,
    )
