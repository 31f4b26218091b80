"""The impedance of ceramic capacitors over five or six decades. Each dips sharply at its resonance, and they cross."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import PRINTED, WIDE, bump, every_decade, frame, labelled, wander
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = PRINTED

DRAWN = (2, 3, 3, 4, 5)  # capacitors, by level
SERIES_UF = ((0.001, 0.0047, 0.022, 0.1, 0.47, 2.2, 10), (0.0033, 0.01, 0.047, 0.22, 1, 4.7, 22))
SAMPLES = 1200


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    values, left_out = some_of(dice, dice.choice("series", SERIES_UF), DRAWN[level - 1])
    megahertz = np.geomspace(dice.choice("lowest", (0.01, 0.1)), dice.choice("highest", (1000, 3000)), SAMPLES)
    ax = frame(sheet, WIDE)
    ax.set(xscale="log", yscale="log", xlim=megahertz[[0, -1]], ylim=(0.001, dice.choice("top", (100, 1000, 10000))))
    every_decade(ax.xaxis)
    every_decade(ax.yaxis)
    ax.set(xlabel="Frequency (MHz)", ylabel="Impedance |Z| (Ω)")

    # Parts of one case size share their inductance, so their curves merge. Larger cases have more.
    growth = dice.choice("cases", (1, 1.5, 1.7))
    turns = 2 * np.pi * megahertz
    lines = {}
    for rank, microfarads in enumerate(values):
        random = dice.generator(f"part {rank}")
        microhenries = 1e-3 * dice.log_uniform("inductance", 0.25, 0.7) * growth**rank
        resonance = 1 / (2 * np.pi * np.sqrt(microhenries * microfarads))
        above = np.log10(megahertz / resonance)
        resistance = 0.012 * random.uniform(0.7, 1.6) * microfarads**-0.38 * (0.7 + 0.3 * 10 ** (above / 2))
        # The current crowds into the lowest plates as the frequency rises, and a weaker resonance follows the first.
        inductance = microhenries * (1 + 0.4 / (1 + 10**above)) * 10 ** (0.04 * wander(dice, "case", SAMPLES))
        capacitance = microfarads * random.uniform(0.7, 1) * 10 ** (0.03 * wander(dice, str(rank), SAMPLES))
        ohms = np.hypot(resistance, turns * inductance - 1 / (turns * capacitance))
        second = random.uniform(0.35, 0.6)
        ripple = bump(above, second, 0.07) - bump(above, second + 0.12, 0.07)
        ohms *= 10 ** (random.uniform(0, 0.2) * (growth - 1) * ripple)
        lines[_name(microfarads)] = (megahertz, ohms)
    curves = labelled(dice, sheet, ax, lines)

    question = "The plot shows the impedance (y) of ceramic capacitors against frequency (x)."
    fields = ask(dice, level, curves, _name(left_out), ("MHz", "Ω"))
    return Problem("Impedance against frequency", question, fields, {"capacitances_uf": values})


def _name(microfarads: float) -> str:
    return f"{microfarads:g} µF" if microfarads >= 0.1 else f"{1000 * microfarads:g} nF"
