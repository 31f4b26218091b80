"""A buck converter's efficiency at several input voltages. On a log axis it has a kink, where pulse skipping ends."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import (
    PRINTED,
    SQUARE,
    every_decade,
    finer_grid,
    frame,
    labelled,
    step,
    wander,
)
from plotchain.suites.engine.api import Dice, Floats, Problem, Sheet

LOOKS = PRINTED

INPUTS_V = (6, 9, 12, 18, 24, 36, 48)
DRAWN = (2, 3, 3, 4, 5)  # input voltages, by level


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    inputs, left_out = some_of(dice, INPUTS_V, DRAWN[level - 1])
    rated = dice.choice("rated", (1, 2, 3, 5, 6, 8))
    # Efficiency is measured at a list of loads, and the points are joined.
    measured = dice.integer("loads", 30, 60)
    ax = frame(sheet, SQUARE)
    skips_pulses = dice.share("log axis") < 0.65
    if skips_pulses:
        amps = np.geomspace(0.001, rated, measured)
        ax.set(xscale="log", xlim=(0.001, 10 if rated > 1 else 1), ylim=(dice.choice("bottom", (40, 50, 60)), 100))
        every_decade(ax.xaxis)
    else:
        amps = rated * np.linspace(0.1, 1, measured) ** 2
        ax.set(xlim=(0, rated), ylim=(dice.choice("bottom", (60, 70, 75)), 100))
        finer_grid(dice, ax.xaxis)
    finer_grid(dice, ax.yaxis)
    ax.set(xlabel="Output current (A)", ylabel="Efficiency (%)")

    load = amps / rated
    lines = {}
    for volts in inputs:
        supply = volts / 12
        switching = dice.uniform("switching", 0.005, 0.011) * supply**0.9
        continuous: Floats = np.ones(measured)
        if skips_pulses:
            continuous = step(np.log10(load), np.log10(dice.uniform("skipping", 0.06, 0.13) * supply**0.3), 0.12)
        # Each loss is a share of the output power.
        losses = dice.log_uniform("quiescent", 5e-5, 4e-4) * supply / load
        losses += continuous * switching / load + (1 - continuous) * dice.uniform("bursts", 0.06, 0.11) * supply**0.6
        losses += 0.022 * supply**0.8 + dice.uniform("conduction", 0.04, 0.11) * load * (1 + 0.3 * load**2)
        losses *= 1 + 0.05 * wander(dice, str(volts), measured, waves=8)
        lines[f"VIN = {volts:g} V"] = (amps, 100 / (1 + losses))
    curves = labelled(dice, sheet, ax, lines)
    sheet.note(ax, f"VOUT = {dice.choice('output', (1.8, 3.3, 5))} V\nfSW = {dice.choice('f', (400, 500, 800))} kHz")

    question = "The plot shows a buck converter's efficiency (y) against its output current (x)."
    fields = ask(dice, level, curves, f"VIN = {left_out:g} V", ("A", "%"))
    return Problem("Efficiency against load", question, fields, {"inputs_v": inputs, "rated_a": rated})
