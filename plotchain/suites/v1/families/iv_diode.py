"""The forward characteristic of a diode, from germanium to a blue LED: Shockley's law and a series resistance."""

import math

import numpy as np

from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y

THERMAL_VOLTAGE = 0.02585


def build(dice: Dice) -> Problem:
    target = Point(dice.log_uniform("voltage", 0.25, 3.4), dice.log_uniform("current", 4e-4, 0.4))
    ideality = dice.uniform("ideality", 1.0, 1.3) * (1 + target.x / 2)  # wide-gap diodes are less ideal
    resistance = dice.uniform("resistive_share", 0.03, 0.14) * target.x / target.y
    slope = ideality * THERMAL_VOLTAGE
    saturation = target.y / math.expm1((target.x - target.y * resistance) / slope)

    def voltage(current: Floats | float) -> Floats:
        return np.asarray(slope * np.log1p(current / saturation) + current * resistance)

    target_place = dice.uniform("y_window", 0.25, 0.88)
    y = Axis("Forward current", "A", -0.03 * target.y / target_place, target.y / target_place)
    # The dot takes any height that is not within 0.15 of the line, wrapping round at the top.
    marked_current = y.high * (0.15 + (target_place - 0.15 + dice.uniform("marked", 0.15, 0.6)) % 0.75)
    marked = Point(float(voltage(marked_current)), marked_current)
    x = Axis("Forward voltage", "V", 0, float(voltage(y.high)) / dice.uniform("x_window", 0.55, 0.97))

    def draw(canvas: Canvas) -> None:
        currents = saturation * np.expm1(np.linspace(0, math.log1p(1.02 * y.high / saturation), 1500))
        canvas.mark(canvas.horizontal(target.y), "Target current")
        canvas.curve(voltage(currents), currents, measured=True)
        canvas.symbols("dot", [marked], "Test point")

    return Problem(
        "Diode I-V characteristic",
        "The plot shows the forward characteristic of a diode. The dashed horizontal line is a target current. "
        "Find that current, and the voltage at which the diode conducts it.",
        {
            "saturation_current_a": saturation,
            "ideality": ideality,
            "series_resistance_ohm": resistance,
            "target_current_a": target.y,
            "marked_current_a": marked.y,
        },
        x,
        y,
        [
            read_y("target_current_a", "the current of the dashed horizontal line", target, y, 0.05),
            read_x("turn_on_voltage_v_at_target_i", "the voltage where the curve meets that line", target, x, 0.04),
            read_x("cp_voltage_v", "the voltage at the black dot", marked, x, 0.04),
            read_y("cp_current_a", "the current at the black dot", marked, y, 0.05),
        ],
        draw,
    )
