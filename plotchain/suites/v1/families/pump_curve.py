"""The head-flow curve of a centrifugal pump, with an operating flow marked."""

import numpy as np

from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y


def build(dice: Dice) -> Problem:
    shutoff = Point(0, dice.log_uniform("shutoff", 3, 300))
    runout = Point(dice.log_uniform("runout", 4, 3000), 0)
    exponent = dice.uniform("exponent", 1.6, 3)
    duty = dice.uniform("duty", 0.45, 0.88)
    operating = Point(duty * runout.x, shutoff.y * (1 - duty**exponent))
    half_head = Point(runout.x * 0.5 ** (1 / exponent), shutoff.y / 2)
    x = Axis("Flow", "m³/h", 0, runout.x / dice.log_uniform("x_window", 0.55, 0.96))
    y = Axis("Head", "m", 0, shutoff.y / dice.log_uniform("y_window", 0.55, 0.96))

    def draw(canvas: Canvas) -> None:
        flows = np.linspace(0, 1, 400)
        canvas.guide(canvas.horizontal(half_head.y), "Half head")
        canvas.mark(canvas.vertical(operating.x), "Operating flow")
        canvas.curve(runout.x * flows, shutoff.y * (1 - flows**exponent), measured=True)

    return Problem(
        "Pump curve",
        "The plot shows the head of a centrifugal pump against its flow. The dashed vertical line is the operating "
        "flow. Find the head at that flow, and the flow at which the head is half the shut-off head.",
        {"shutoff_head_m": shutoff.y, "qmax_m3h": runout.x, "exponent": exponent, "qop_m3h": operating.x},
        x,
        y,
        [
            read_y("head_at_qop_m", "the head at the dashed vertical line", operating, y, 0.05),
            read_x(
                "q_at_half_head_m3h", "the flow at which the head is half the head at zero flow", half_head, x, 0.05
            ),
            read_y("cp_shutoff_head_m", "the head at zero flow", shutoff, y, 0.05),
            read_x("cp_qmax_m3h", "the flow at zero head", runout, x, 0.05),
            read_x("cp_qop_m3h", "the flow of the dashed vertical line", operating, x, 0.05),
        ],
        draw,
    )
