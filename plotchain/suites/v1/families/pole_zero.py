"""A pair of complex poles and a pair of complex zeros in the s-plane."""

import math

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.drawing.frame import BOTTOM, LEFT, RIGHT, TOP
from plotchain.suites.v1.problem import Problem, derived, read_x, read_y

ASPECT = (RIGHT - LEFT) / (TOP - BOTTOM)  # both axes to one scale, so that angles are true


def build(dice: Dice) -> Problem:
    natural = dice.log_uniform("natural", 0.8, 600)
    damping = dice.uniform("damping", 0.15, 0.9)
    pole = Point(-damping * natural, natural * math.sqrt(1 - damping**2))

    reach = natural / dice.uniform("y_window", 0.46, 0.9)
    width = 2 * reach * ASPECT
    leftmost = -width * dice.uniform("x_window", 0.45, 0.78)
    x = Axis("Real part", "1/s", leftmost, leftmost + width)
    y = Axis("Imaginary part", "rad/s", -reach, reach)
    zero = Point(
        _place(dice.share("zero_real"), x, avoiding=(pole.x, 0)), reach * dice.uniform("zero_imag", 0.15, 0.88)
    )

    def draw(canvas: Canvas) -> None:
        canvas.zero_lines()
        for root in (pole, zero):
            canvas.guide([root, Point(root.x, -root.y)])
        canvas.symbols("cross", [pole, Point(pole.x, -pole.y)], "Poles")
        canvas.symbols("ring", [zero, Point(zero.x, -zero.y)], "Zeros")

    modulus = "hypot(pole_real, pole_imag)"
    return Problem(
        "Pole-zero map",
        "The plot shows a conjugate pair of poles (crosses) and a conjugate pair of zeros (circles) in the s-plane. "
        "Find the pole and the zero that lie above the real axis.",
        {"natural_frequency_rad_s": natural, "damping_ratio": damping, "zero_real": zero.x, "zero_imag": zero.y},
        x,
        y,
        [
            read_x("pole_real", "the real part of the upper pole (with its sign)", pole, x, 0.05),
            read_y("pole_imag", "the imaginary part of the upper pole", pole, y, 0.05),
            read_x("zero_real", "the real part of the upper zero (with its sign)", zero, x, 0.05),
            read_y("zero_imag", "the imaginary part of the upper zero", zero, y, 0.05),
            derived(
                "cp_natural_frequency_rad_s",
                "rad/s",
                "the distance of the upper pole from the origin",
                natural,
                Tolerance(0, 0.07),
                modulus,
            ),
            derived(
                "cp_damping_ratio",
                "",
                "the damping ratio of the poles (minus their real part, divided by their distance from the origin)",
                damping,
                Tolerance(0.05, 0),
                f"-pole_real / {modulus}",
            ),
        ],
        draw,
    )


def _place(share: float, axis: Axis, avoiding: tuple[float, float]) -> float:
    """A value anywhere on the axis, but clear of both its ends and of two others, given in rising order."""
    clearance = 0.032 * axis.span
    value = axis.low + 1.5 * clearance + share * (axis.span - 7 * clearance)
    for taken in avoiding:
        if value > taken - clearance:
            value += 2 * clearance
    return value
