"""A cell's voltage as it discharges at several rates or temperatures. Each curve ends at its own capacity."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import (
    PRINTED,
    WIDE,
    bump,
    finer_grid,
    frame,
    labelled,
    span,
    step,
    wander,
)
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = PRINTED

DRAWN = (2, 3, 4, 5, 6)  # curves, by level
# From the gentlest to the hardest.
CONDITIONS = {"{:g}C": (0.2, 0.5, 1, 2, 3, 5, 8), "T = {:g} °C": (45, 25, 10, 0, -10, -20, -30)}
# Volts when full, at the knee and at the cut-off, and the ends of the axis.
CELLS = {
    "lithium-ion": (4.17, 3.4, 2.5, (2, 4.5)),
    "lithium polymer": (4.18, 3.62, 3, (2.8, 4.4)),
    "lithium iron phosphate": (3.36, 3.15, 2.2, (2, 3.6)),
    "nickel-metal hydride": (1.37, 1.21, 0.9, (0.8, 1.5)),
}
SAMPLES = 500


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    cell = dice.choice("cell", list(CELLS))
    full, knee, cut_off, limits = CELLS[cell]
    condition = dice.choice("condition", list(CONDITIONS))
    values, left_out = some_of(dice, CONDITIONS[condition], DRAWN[level - 1])
    capacity = dice.log_uniform("capacity", 900, 5000)
    used = np.linspace(0, 1, SAMPLES)
    # The electrodes change phase on the way, which leaves steps in the slope.
    fall = 0.7 * used + 0.18 * step(used, dice.uniform("first step", 0.15, 0.35), 0.08)
    fall += 0.12 * step(used, dice.uniform("second step", 0.55, 0.75), 0.07) + 0.03 * wander(dice, "cell", SAMPLES)

    lines = {}
    for value in values:
        strain = (CONDITIONS[condition].index(value) / 6) ** 1.2
        sag = (knee - cut_off) * dice.uniform("sag", 0.5, 0.7) * strain
        volts = full - (full - knee) * fall + 0.06 * (full - cut_off) * (np.exp(-used / 0.035) - 0.5)
        # Under strain the cell first sags, and recovers a little as it warms itself.
        volts -= sag * (1 - 0.3 * np.exp(-used / 0.03) + dice.uniform("warming", 0.05, 0.3) * bump(used, 0.1, 0.14))
        cliff = np.exp((used - 1) / (dice.uniform("cliff", 0.035, 0.06) * (1 + strain)))
        volts -= (volts[-1] - cut_off) * cliff
        reach = capacity * (1 - dice.uniform("lost", 0.16, 0.32) * strain)
        lines[condition.format(value)] = (reach * used, volts)

    ax = frame(sheet, WIDE)
    span(ax.xaxis, 0, 1.03 * capacity)
    ax.set(ylim=limits, xlabel="Discharge capacity (mAh)", ylabel="Voltage (V)")
    finer_grid(dice, ax.xaxis, ax.yaxis)
    curves = labelled(dice, sheet, ax, lines)
    sheet.note(ax, f"Cut-off: {cut_off:g} V")

    question = f"The plot shows the voltage (y) of a {cell} cell against the capacity that it has delivered (x)."
    fields = ask(dice, level, curves, condition.format(left_out), ("mAh", "V"))
    return Problem("Discharge characteristics", question, fields, {"cell": cell, "capacity_mah": capacity})
