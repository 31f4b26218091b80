"""The magnitude response of a second-order band-pass filter, on a window that narrows as Q grows."""

import math

import numpy as np

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, derived, read_x


def build(dice: Dice) -> Problem:
    centre = dice.log_uniform("centre", 20, 100_000)
    quality = dice.log_uniform("quality", 1.2, 20)
    gain = dice.uniform("gain", -12, 36)
    bandwidth = centre / quality
    level = gain - 10 * math.log10(2)
    lower = Point(math.hypot(centre, bandwidth / 2) - bandwidth / 2, level)
    upper = Point(lower.x + bandwidth, level)

    width = bandwidth * dice.uniform("x_span", 2.6, 5)
    lowest = lower.x - min(width - bandwidth, lower.x) * dice.uniform("x_window", 0.15, 0.85)
    x = Axis("Frequency", "Hz", lowest, lowest + width)
    height = dice.uniform("y_span", 15, 26)
    top = gain + height * dice.uniform("y_window", 0.05, 0.33)
    y = Axis("Magnitude", "dB", top - height, top)

    def draw(canvas: Canvas) -> None:
        ratio = x.samples() / centre
        canvas.guide(canvas.horizontal(level), "Half-power level")
        canvas.curve(x.samples(), gain - 10 * np.log10(1 + (quality * (ratio - 1 / ratio)) ** 2))

    return Problem(
        "Band-pass response",
        "The plot shows the magnitude response of a band-pass filter. Find its resonant frequency and its bandwidth.",
        {"resonance_hz": centre, "q_factor": quality, "peak_gain_db": gain},
        x,
        y,
        [
            # A share of the frequency would be wider than a narrow passband, so these go by the window alone.
            read_x("resonance_hz", "the frequency of the peak", Point(centre, gain), x, 0, 0.025),
            derived(
                "bandwidth_hz",
                "Hz",
                "the distance between the two frequencies at which the gain is 3 dB below the peak",
                bandwidth,
                Tolerance(0, 0.08),
                "cp_f2_3db_hz - cp_f1_3db_hz",
            ),
            read_x("cp_f1_3db_hz", "the lower frequency at which the gain is 3 dB below the peak", lower, x, 0, 0.012),
            read_x("cp_f2_3db_hz", "the upper frequency at which the gain is 3 dB below the peak", upper, x, 0, 0.012),
            derived(
                "cp_q_factor",
                "",
                "the resonant frequency divided by the bandwidth",
                quality,
                Tolerance(0, 0.12),
                "resonance_hz / (cp_f2_3db_hz - cp_f1_3db_hz)",
            ),
        ],
        draw,
    )
