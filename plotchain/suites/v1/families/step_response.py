"""The step response of an underdamped second-order system."""

import math

import numpy as np
from scipy.optimize import brentq

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point
from plotchain.suites.v1.problem import Problem, derived, read_x, read_y

BAND = 0.05  # a 2% band would be five pixels high
# Successive ripples shrink by the overshoot. In these ranges each ripple misses the edge of the band by a quarter
# of the band or more; between them one grazes it, and the settling time jumps.
OVERSHOOT_RANGES = ((0.08, 0.193), (0.251, 0.334), (0.398, 0.44), (0.501, 0.519))


def build(dice: Dice) -> Problem:
    gain = dice.log_uniform("gain", 0.5, 80)
    overshoot = _overshoot(dice.share("overshoot"))
    peak_time = dice.log_uniform("peak_time", 2e-3, 8)
    ringing = math.pi / peak_time
    decay = -math.log(overshoot) / peak_time

    def error(time: Floats | float) -> Floats:
        phase = ringing * np.asarray(time)
        return np.asarray(np.exp(-decay / ringing * phase) * (np.cos(phase) + decay / ringing * np.sin(phase)))

    last_ripple = math.floor(math.log(BAND) / math.log(overshoot))
    edge = BAND * (-1) ** last_ripple
    settling_time = peak_time * brentq(lambda peaks: error(peaks * peak_time) - edge, last_ripple, last_ripple + 1)
    peak = Point(peak_time, gain * (1 + overshoot))

    at_rest = math.log(250) / decay  # from here on the ripple is under two pixels
    x = Axis("Time", "s", 0, at_rest * dice.log_uniform("x_window", 1.05, 2.3))
    y = Axis("Output", "", 0, gain / dice.uniform("y_window", 0.48, 0.96 / (1 + overshoot)))
    settled = Point(settling_time, gain * (1 - edge))

    def draw(canvas: Canvas) -> None:
        for side in (-BAND, BAND):
            canvas.guide(canvas.horizontal(gain * (1 + side)), "Settling band")
        canvas.curve(x.samples(), gain * (1 - error(x.samples())), measured=True)

    natural = math.hypot(decay, ringing)
    return Problem(
        "Step response",
        "The plot shows the response of a system to a step applied at time zero. "
        "Find its overshoot, its settling time and its final value.",
        {"gain": gain, "damping_ratio": decay / natural, "natural_frequency_rad_s": natural},
        x,
        y,
        [
            derived(
                "percent_overshoot",
                "percent",
                "how far the highest peak exceeds the final value, relative to the final value",
                100 * overshoot,
                Tolerance(1.7 * y.span / gain, 0.07),
                "100 * (cp_peak_value - steady_state) / steady_state",
            ),
            read_x(
                "settling_time_s",
                "the time after which the output stays within ±5% of its final value",
                settled,
                x,
                0.1,
            ),
            read_y("steady_state", "the final value of the output", Point(x.high, gain), y, 0.02, 0.012),
            read_x("cp_peak_time_s", "the time of the highest peak", peak, x, 0.07),
            read_y("cp_peak_value", "the output at the highest peak", peak, y, 0.02, 0.012),
        ],
        draw,
    )


def _overshoot(share: float) -> float:
    remaining = share * sum(high - low for low, high in OVERSHOOT_RANGES)
    for low, high in OVERSHOOT_RANGES:
        if remaining <= high - low:
            break
        remaining -= high - low
    return low + remaining
