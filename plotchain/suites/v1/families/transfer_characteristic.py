"""The transfer characteristic of an amplifier that clips symmetrically."""

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, derived, read_x, read_y


def build(dice: Dice) -> Problem:
    gain = dice.log_uniform("gain", 1.5, 400)
    rail = dice.log_uniform("rail", 0.8, 40)
    knee = Point(rail / gain, rail)
    reach, height = knee.x / dice.uniform("x_window", 0.22, 0.75), rail / dice.uniform("y_window", 0.42, 0.92)
    x = Axis("Input voltage", "V", -reach, reach)
    y = Axis("Output voltage", "V", -height, height)

    def draw(canvas: Canvas) -> None:
        canvas.zero_lines()
        canvas.guide(canvas.projections(knee))
        canvas.curve([-reach, -knee.x, knee.x, reach], [-rail, -rail, rail, rail], measured=True)

    return Problem(
        "Amplifier transfer characteristic",
        "The plot shows the output of an amplifier against its input. Find its gain and its saturation level.",
        {"gain": gain, "saturation_v": rail},
        x,
        y,
        [
            derived(
                "small_signal_gain",
                "V/V",
                "the slope of the linear region",
                gain,
                Tolerance(0, 0.1),
                "saturation_v / cp_vin_at_saturation",
            ),
            read_y("saturation_v", "the output voltage in positive saturation", knee, y, 0.04, 0.012),
            read_x("cp_vin_at_saturation", "the input voltage at which positive saturation begins", knee, x, 0.05),
        ],
        draw,
    )
