"""A linear regulator's ripple rejection at several loads: a plateau, a trough and the output capacitor's peak."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import WIDE, bump, coloured, every_decade, frame, keyed, span, wander
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = ("datasheet",) * 5 + ("textbook", "spreadsheet", "instrument", "instrument", "photo")

LOADS_MA = (1, 10, 50, 100, 250, 500, 1000)
DRAWN = (2, 3, 3, 4, 5)  # loads, by level
MOST_DASHED = 3
SAMPLES = 600


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    loads, left_out = some_of(dice, LOADS_MA, DRAWN[level - 1])
    decade = np.linspace(dice.choice("lowest", (1, 2)), 7, SAMPLES)
    hertz = 10**decade
    plateau = dice.uniform("plateau", 58, 95)
    peak = dice.uniform("peak", 5.8, 6.5)

    lines = {}
    for rank, load in enumerate(loads):
        random = dice.generator(f"load {rank}")
        weight = rank / (len(loads) - 1)
        # A heavier load lowers the loop's gain, and moves its crossover up.
        corner = 10 ** (dice.uniform("corner", 2.6, 3.7) + 0.7 * weight)
        loop = plateau - dice.uniform("droop", 8, 18) * weight - 9 * np.log10(1 + (hertz / corner) ** 2)
        loop -= dice.uniform("reference", 0, 12) * bump(decade, 1.3, 0.8)
        floor = dice.uniform("floor", 28, 42) - 17 * weight + 7 * (decade - 5.5)
        floor += random.uniform(7, 15) / (1 + ((decade - peak - 0.08 * weight) / 0.14) ** 2)
        floor -= 22 * np.logaddexp(0, 6 * (decade - peak)) / 6
        decibels = 6 * np.logaddexp(loop / 6, floor / 6) - random.uniform(2, 7) * bump(decade, 4.9 + 0.6 * weight, 0.25)
        decibels += 1.3 * wander(dice, str(rank), SAMPLES) + 0.35 * wander(dice, f"ripple {rank}", SAMPLES, waves=24)
        lines[_name(load)] = (hertz, decibels)

    ax = frame(sheet, WIDE)
    ax.set(xscale="log", xlim=hertz[[0, -1]])
    span(ax.yaxis, 0, plateau + 8)
    every_decade(ax.xaxis, prefixes=True)
    ax.set(xlabel="Frequency (Hz)", ylabel="PSRR (dB)")
    curves = keyed(sheet, ax, lines) if len(lines) <= MOST_DASHED else coloured(sheet, ax, lines)
    sheet.note(ax, f"VOUT = {dice.choice('output', (1.2, 1.8, 3.3, 5))} V\nCOUT = {dice.choice('c', (1, 4.7, 10))} µF")

    question = "The plot shows a regulator's power-supply rejection ratio (y) against frequency (x)."
    fields = ask(dice, level, curves, _name(left_out), ("Hz", "dB"))
    return Problem("Power-supply rejection ratio", question, fields, {"loads_ma": loads})


def _name(milliamps: float) -> str:
    return f"IOUT = {milliamps:g} mA"
