"""B-H loops of a magnetic core, at several temperatures or nested at several drives. Each is a closed path."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import PRINTED, SQUARE, finer_grid, frame, keyed, span, wander
from plotchain.suites.engine.api import Dice, Floats, Problem, Sheet

LOOKS = PRINTED

DRAWN = (1, 2, 2, 3, 3)  # loops, by level
CONDITIONS = {"{:g} °C": (25, 60, 100, 120, 150), "Drive {:g}%": (100, 60, 45, 33, 22)}
SAMPLES = 400  # on each branch


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    condition = dice.choice("condition", list(CONDITIONS))
    values, left_out = some_of(dice, CONDITIONS[condition], DRAWN[level - 1])
    peak = dice.log_uniform("field", 80, 1500)
    saturation = dice.uniform("saturation", 330, 560)

    lines = {}
    for value in values:
        if "°C" in condition:
            warmth = (value - 25) / 125
            field, flux = _loop(dice, drive=1, coercivity=1 - 0.55 * warmth)
            flux *= 1 - 0.45 * warmth
        else:
            field, flux = _loop(dice, drive=value / 100, coercivity=(value / 100) ** 0.75)
        lines[condition.format(value)] = (peak * field, saturation * flux)

    across = 1.05 * max(field.max() for field, _ in lines.values())
    up = 1.05 * max(flux.max() for _, flux in lines.values())
    ax = frame(sheet, SQUARE)
    span(ax.xaxis, -across, across)
    span(ax.yaxis, -up, up)
    ax.set(xlabel="Field strength H (A/m)", ylabel="Flux density B (mT)")
    finer_grid(dice, ax.xaxis, ax.yaxis)
    curves = keyed(sheet, ax, lines)

    question = (
        "The plot shows the flux density (y) in a magnetic core against the field strength (x). "
        "Go once around a loop, along both of its branches, and end on the point where you began."
    )
    fields = ask(dice, level, curves, condition.format(left_out), ("A/m", "mT"), wording='the loop "{}"', path=True)
    return Problem("Hysteresis loops", question, fields, {"peak_a_m": peak, "saturation_mt": saturation})


def _loop(dice: Dice, drive: float, coercivity: float) -> tuple[Floats, Floats]:
    """Returns H and B as shares of their full values, from the lower tip around and back to it."""
    way = np.linspace(-1, 1, SAMPLES)
    opening = (1 - way**2) * (1 + 0.15 * wander(dice, "opening", SAMPLES))
    lagging = drive * way - coercivity * dice.uniform("coercivity", 0.14, 0.3) * opening
    # A soft and a hard phase, which give the loop a shoulder that one sigmoid lacks.
    hard = dice.uniform("hard", 0.2, 0.45)
    rising = (1 - hard) * np.tanh(lagging / dice.uniform("soft", 0.14, 0.3))
    rising += hard * np.tanh(1.6 * (lagging - 0.25 * coercivity * drive * opening))
    return drive * np.concatenate([way, -way[1:]]), np.concatenate([rising, -rising[1:]])
