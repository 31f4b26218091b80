"""The Bode magnitude plot of a Butterworth low-pass filter."""

import math

import numpy as np

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Field, Problem, read_x, read_y

HALF_POWER_DB = 10 * math.log10(2)


def build(dice: Dice) -> Problem:
    order = dice.choice("order", (1, 2, 3))
    gain = dice.uniform("gain", -20, 60)
    cutoff = dice.log_uniform("cutoff", 5, 50_000)

    decades = dice.uniform("decades", 3.05, 3.4)
    lowest = cutoff / 10 ** dice.uniform("x_window", 1.0, decades - 1.1)
    x = Axis("Frequency", "Hz", lowest, lowest * 10**decades, "log")
    height = order * dice.uniform("y_span", 36, 46)
    top = gain + height * dice.uniform("y_window", 0.05, 0.36)
    y = Axis("Magnitude", "dB", top - height, top)
    corner = Point(cutoff, gain - HALF_POWER_DB)

    def draw(canvas: Canvas) -> None:
        canvas.guide(canvas.horizontal(corner.y), "Half-power level")
        canvas.curve(x.samples(), gain - 10 * np.log10(1 + (x.samples() / cutoff) ** (2 * order)))

    return Problem(
        "Bode plot: magnitude",
        "The plot shows the magnitude response of a low-pass filter. Find its DC gain and its cutoff frequency.",
        {"order": order, "dc_gain_db": gain, "cutoff_hz": cutoff},
        x,
        y,
        [
            read_y("dc_gain_db", "the gain on the flat, low-frequency part", Point(x.low, gain), y, 0),
            # At first order, three pixels up or down move the crossing by 7%.
            read_x("cutoff_hz", "the frequency at which the gain is 3 dB below the DC gain", corner, x, 0.08),
            read_y("cp_mag_at_fc_db", "the gain at the cutoff frequency", corner, y, 0),
            Field(
                "cp_slope_db_per_decade",
                "dB per decade",
                "the slope of the high-frequency asymptote (negative when it falls)",
                -20.0 * order,
                Tolerance(1.5, 0.1),
                (Point(cutoff, gain), Point(10 * cutoff, gain - 20 * order)),
                lambda start, end: (end.y - start.y) / math.log10(end.x / start.x),
                on_curve=False,
            ),
        ],
        draw,
    )
