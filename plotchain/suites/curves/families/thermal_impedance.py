"""Transient thermal impedance at several duty cycles, on a heavy log grid. The curves merge at long pulses."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import MOSTLY_DATASHEETS, WIDE, every_decade, frame, labelled, wander
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = MOSTLY_DATASHEETS

DUTIES = (0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01)
DRAWN = (2, 3, 4, 5, 6)  # duty cycles by level, beside the single pulse
STAGES = 4  # die, solder, lead frame and what lies beyond
SAMPLES = 400


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    first, last = dice.choice("decades", [(-5, 0), (-6, 0), (-5, 1), (-4, 2), (-6, -1)])
    times = np.logspace(first, last, SAMPLES)
    random = dice.generator("stages")
    slowest = last - dice.uniform("slowest", 0.7, 1.6)
    constants = 10 ** (np.linspace(first + 1.4, slowest, STAGES) + random.uniform(-0.25, 0.25, STAGES))
    shares = random.uniform(0.5, 1.5, STAGES) * dice.uniform("growth", 2.6, 4.2) ** np.arange(STAGES)
    # Heat first spreads through the die as the root of time, which no Foster network of a few stages does.
    stages = 1 - np.exp(-times[:, None] / constants)
    stages[:, 0] = np.sqrt(stages[:, 0])
    single = stages @ shares / shares.sum()
    single **= 1 + 0.05 * wander(dice, "single", SAMPLES)

    resistance = dice.log_uniform("resistance", 0.25, 60)
    top = 10 ** np.ceil(np.log10(1.2 * resistance))
    bottom = 10 ** np.round(np.log10(resistance * single[0]) - 0.2)  # The single pulse may start below it.
    ax = frame(sheet, WIDE)
    ax.set(xscale="log", yscale="log", xlim=times[[0, -1]], ylim=(bottom, top))
    every_decade(ax.xaxis)
    every_decade(ax.yaxis)
    ax.set(xlabel="tp, Rectangular pulse duration (s)", ylabel="Zth, Thermal impedance (K/W)")

    duties, left_out = some_of(dice, DUTIES, DRAWN[level - 1])
    lines = {f"D = {duty:g}": (times, resistance * (duty + (1 - duty) * single)) for duty in duties}
    lines["Single pulse"] = (times, resistance * single)
    curves = labelled(dice, sheet, ax, lines)
    sheet.note(ax, "Duty cycle D = tp / T\nPeak TJ = PDM × Zth + TC")

    question = "The plot shows a transistor's transient thermal impedance (y) against the pulse duration (x)."
    fields = ask(dice, level, curves, f"D = {left_out:g}", ("s", "K/W"))
    return Problem("Transient thermal impedance", question, fields, {"resistance_k_w": resistance, "duties": duties})
