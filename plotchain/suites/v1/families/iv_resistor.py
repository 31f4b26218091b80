"""The current-voltage line of a resistor, with one point marked."""

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, derived, read_x, read_y


def build(dice: Dice) -> Problem:
    resistance = dice.log_uniform("resistance", 2, 100_000)
    voltage = dice.log_uniform("voltage", 0.4, 48)
    marked = Point(voltage, voltage / resistance)
    x = Axis("Voltage", "V", 0, marked.x / dice.uniform("x_window", 0.35, 0.9))
    y = Axis("Current", "A", 0, marked.y / dice.uniform("y_window", 0.35, 0.9))

    def draw(canvas: Canvas) -> None:
        canvas.guide(canvas.projections(marked))
        canvas.curve(x.samples(), x.samples() / resistance, measured=True)
        canvas.symbols("dot", [marked], "Test point")

    return Problem(
        "Resistor I-V characteristic",
        "The plot shows the current through a resistor against the voltage across it. Find its resistance.",
        {"resistance_ohm": resistance, "marked_voltage_v": voltage},
        x,
        y,
        [
            derived(
                "resistance_ohm",
                "ohms",
                "the resistance",
                resistance,
                Tolerance(0, 0.05),
                "cp_voltage_v / cp_current_a",
            ),
            read_x("cp_voltage_v", "the voltage at the black dot", marked, x, 0.025),
            read_y("cp_current_a", "the current at the black dot", marked, y, 0.025, 0.012),
        ],
        draw,
    )
