"""Fatigue tests of several batches, each specimen a mark, with repeats at each stress. The marks are asked for."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import PRINTED, WIDE, every_decade, frame, span
from plotchain.suites.engine.api import Dice, Problem, Sheet, Unfair, spaced

LOOKS = PRINTED

DRAWN = (1, 2, 3, 4, 4)  # batches, by level
STRESSES = (5, 6, 6, 6, 7)  # at which a batch is tested
BATCHES = ("Shot peened", "Polished", "Ground", "Machined", "Anodised", "As built", "Notched")  # strongest first
SHAPES = ("o", "s", "^", "D")
CYCLES = (1e3, 1e8)
MARK_PX = 11
FEWEST_SPECIMENS = 6


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random = dice.generator("specimens")
    names, left_out = some_of(dice, BATCHES, DRAWN[level - 1])
    strength = dice.log_uniform("strength", 180, 1100)  # of the best batch, at a thousand cycles
    specimens = []
    for batch in range(len(names)):
        own = strength * (1 - 0.15 * batch) * random.uniform(0.95, 1)
        endurance = random.uniform(0.25, 0.42)
        slope = random.uniform(0.2, 0.3)
        for decade in np.linspace(random.uniform(3.5, 4.1), random.uniform(6.6, 7.3), STRESSES[level - 1]):
            stress = 5 * round(own * (endurance + (1 - endurance) * 10 ** (slope * (3 - decade))) / 5)
            # Lives scatter more as the stress nears the endurance limit.
            lives = 10 ** random.normal(decade, 0.06 * (decade - 1.5), random.integers(1, 4))
            specimens += [(batch, life, stress) for life in lives]
    batches, cycles, stresses = random.permutation(np.array(specimens)).T

    ax = frame(sheet, WIDE)
    ax.set(xscale="log", xlim=CYCLES, xlabel="Cycles to failure, N", ylabel="Stress amplitude (MPa)")
    every_decade(ax.xaxis)
    span(ax.yaxis, 0.8 * stresses.min(), 1.08 * stresses.max())
    if dice.share("minor grid") < 0.5:
        ax.grid(False, which="minor")

    apart = spaced(ax, cycles, stresses, MARK_PX + 1)
    marks = []
    for batch, (name, shape) in enumerate(zip(names, random.permutation(SHAPES), strict=False)):
        kept = apart & (batches == batch)
        if kept.sum() < FEWEST_SPECIMENS:
            raise Unfair("too few specimens stand apart")
        filled = batch % 2 == 0
        marks.append(
            sheet.marks(ax, cycles[kept], stresses[kept], name, shape=shape, pen=batch, filled=filled, size=MARK_PX)
        )
    sheet.note(ax, f"R = {dice.choice('ratio', ('−1', '0.1'))}, room temperature")

    question = "Each mark is a fatigue specimen: its stress amplitude (y) against its cycles to failure (x)."
    fields = ask(dice, level, marks, left_out, ("cycles", "MPa"), wording='every specimen of the batch "{}"')
    return Problem("Fatigue test results", question, fields, {"batches": names, "strength_mpa": strength})
