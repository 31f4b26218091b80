"""A MOSFET's drain current at several gate voltages, on linear or log axes. The upper curves leave the frame."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import (
    MOSTLY_DATASHEETS,
    SQUARE,
    finer_grid,
    frame,
    labelled,
    span,
    wander,
)
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = MOSTLY_DATASHEETS

DRAWN = (3, 4, 5, 6, 8)  # gate voltages, by level
SAMPLES = 400


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    lowest, spacing = dice.choice("gates", [(2.4, 0.2), (3, 0.25), (4, 0.5), (4.5, 0.5), (6, 1)])
    offered = [lowest + spacing * steps for steps in (0, 1, 2, 3, 4, 5, 6, 8, 12)]
    gates, left_out = some_of(dice, offered, DRAWN[level - 1])
    threshold = lowest - spacing * dice.uniform("threshold", 1.3, 2.2)
    top = dice.log_uniform("current", 4, 300)

    ax = frame(sheet, SQUARE)
    if dice.share("log axes") < 0.3:
        top = 10 ** np.ceil(np.log10(top))
        volts = np.geomspace(0.1, dice.choice("reach", (20, 30, 50)), SAMPLES)
        ax.set(xscale="log", yscale="log", xlim=(0.1, 100), ylim=(top / 1000, top))
        knee_v = dice.uniform("knee", 1.5, 4)
        full = top * dice.uniform("full", 0.15, 0.3)
    else:
        volts = np.linspace(0, dice.choice("reach", (3, 5, 10, 20)), SAMPLES)
        span(ax.xaxis, 0, volts[-1])
        span(ax.yaxis, 0, top)
        finer_grid(dice, ax.xaxis, ax.yaxis)
        knee_v = volts[-1] * dice.uniform("knee", 0.35, 0.6)
        full = top * dice.uniform("full", 0.75, 1.1)
    ax.set(xlabel="VDS, Drain-to-source voltage (V)", ylabel="ID, Drain current (A)")

    sharpness = dice.uniform("sharpness", 1.8, 3.5)
    lines = {}
    for gate in reversed(gates):
        drive = (gate - threshold) / (offered[6] - threshold)
        saturated = full * drive ** dice.uniform("law", 1.6, 2.2)
        ohmic = full * volts / knee_v * drive ** dice.uniform("channel", 0.7, 1)
        amps = ohmic / (1 + (ohmic / saturated) ** sharpness) ** (1 / sharpness)
        # The channel shortens as the voltage rises, and the pulse warms it.
        way = volts / volts[-1]
        amps *= 1 + dice.uniform("shortening", 0.04, 0.25) * way - dice.uniform("heating", 0, 0.1) * drive * way**2
        amps *= 1 + 0.01 * wander(dice, "all", SAMPLES) + 0.005 * wander(dice, str(gate), SAMPLES)
        lines[f"VGS = {gate:g} V"] = (volts, amps)
    curves = labelled(dice, sheet, ax, lines)
    ax.set_title(f"TJ = {dice.choice('junction', (25, 125, 150, 175))} °C, pulsed", loc="right")

    question = "The plot shows a MOSFET's drain current (y) against its drain-to-source voltage (x)."
    fields = ask(dice, level, curves, f"VGS = {left_out:g} V", ("V", "A"))
    return Problem("Typical output characteristics", question, fields, {"gates_v": gates, "threshold_v": threshold})
