"""The Bode phase plot of a Butterworth low-pass filter, with one frequency marked."""

import math

import numpy as np

from plotchain.suites.dice import Dice, between
from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y


def build(dice: Dice) -> Problem:
    order, offset = dice.split("order", (1, 2, 3))
    cutoff = dice.log_uniform("cutoff", 5, 50_000)
    # Each order is steeper than the last, so its marks stay nearer the cutoff, where the phase still varies.
    marked = cutoff * 10 ** (between(-1, 1, offset) * (0.95 - 0.15 * order))
    poles = np.exp(1j * math.pi * (2 * np.arange(order) + order + 1) / (2 * order))

    def phase(frequency: Floats | float) -> Floats:
        lags = np.angle(1j * np.asarray(frequency)[..., None] / cutoff - poles, deg=True)
        return np.asarray(-lags.sum(axis=-1))

    decades = dice.uniform("decades", 3.05, 3.35)
    lowest = cutoff / 10 ** dice.uniform("x_window", 1.0, decades - 1.15)
    x = Axis("Frequency", "Hz", lowest, lowest * 10**decades, "log")
    swing = 90 * order
    spare, above = swing * dice.uniform("y_span", 0.35, 0.55), dice.uniform("y_window", 0.08, 0.92)
    y = Axis("Phase", "deg", -swing - spare * (1 - above), spare * above)
    corner, asked = Point(cutoff, -swing / 2), Point(marked, float(phase(marked)))

    def draw(canvas: Canvas) -> None:
        canvas.guide(canvas.horizontal(-swing), "Asymptote")
        canvas.mark(canvas.vertical(marked), "Marked frequency")
        canvas.curve(x.samples(), phase(x.samples()))

    return Problem(
        "Bode plot: phase",
        "The plot shows the phase response of a Butterworth low-pass filter, whose phase falls from zero by a "
        "quarter turn for each order. Find its cutoff frequency, and its phase at the dashed vertical line.",
        {"order": order, "cutoff_hz": cutoff, "marked_frequency_hz": marked},
        x,
        y,
        [
            read_x("cutoff_hz", "the frequency at which the phase is half its high-frequency limit", corner, x, 0.05),
            read_y("phase_deg_at_fq", "the phase at the dashed vertical line (negative for a lag)", asked, y, 0.04),
            read_x("cp_fq_hz", "the frequency of the dashed vertical line", asked, x, 0.05),
            read_y("cp_phase_deg_at_fc", "the phase at the cutoff frequency (negative for a lag)", corner, y, 0, 0.02),
        ],
        draw,
    )
