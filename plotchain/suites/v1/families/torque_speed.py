"""The torque-speed line of a DC motor, with an operating point marked."""

from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y


def build(dice: Dice) -> Problem:
    stall = Point(0, dice.log_uniform("stall", 0.2, 600))
    no_load = Point(dice.log_uniform("no_load", 120, 12_000), 0)
    load = dice.uniform("load", 0.2, 0.8)
    marked = Point((1 - load) * no_load.x, load * stall.y)
    x = Axis("Speed", "rpm", 0, no_load.x / dice.log_uniform("x_window", 0.52, 0.96))
    y = Axis("Torque", "N·m", 0, stall.y / dice.log_uniform("y_window", 0.52, 0.96))

    def draw(canvas: Canvas) -> None:
        canvas.guide(canvas.projections(marked))
        canvas.curve([0, no_load.x], [stall.y, 0], measured=True)
        canvas.symbols("dot", [marked], "Operating point")

    return Problem(
        "DC motor characteristic",
        "The plot shows the torque of a DC motor against its speed. Find its stall torque and its no-load speed.",
        {"stall_torque_nm": stall.y, "no_load_speed_rpm": no_load.x, "load_share": load},
        x,
        y,
        [
            read_y("stall_torque_nm", "the torque at zero speed", stall, y, 0.05),
            read_x("no_load_speed_rpm", "the speed at zero torque", no_load, x, 0.05),
            read_x("cp_speed_q_rpm", "the speed at the black dot", marked, x, 0.05),
            read_y("cp_torque_at_speed_q_nm", "the torque at the black dot", marked, y, 0.05),
        ],
        draw,
    )
