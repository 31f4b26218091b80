"""A MOSFET's three capacitances: a smooth fall, a shielded gate's step, or a superjunction's cliff."""

import numpy as np

from plotchain.suites.curves.families._asking import ask
from plotchain.suites.curves.families._drawing import (
    MOSTLY_DATASHEETS,
    SQUARE,
    every_decade,
    frame,
    labelled,
    step,
    wander,
)
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = MOSTLY_DATASHEETS

STRUCTURES = ("trench", "shielded", "superjunction", "shielded", "superjunction")  # by level
RATINGS_V = {"trench": (20, 30, 40, 60), "shielded": (40, 60, 80, 100, 150), "superjunction": (200, 300, 400, 500)}
SAMPLES = 700


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    structure = STRUCTURES[level - 1]
    rating = dice.choice("rating", RATINGS_V[structure])
    ax = frame(sheet, SQUARE)
    if dice.share("log axis") < 0.45:
        lowest = 1 if structure == "superjunction" else 0.1
        volts = np.geomspace(lowest, rating, SAMPLES)
        ax.set(xscale="log", xlim=(lowest, 1000 * lowest))
    else:
        volts = rating * np.linspace(0, 1, SAMPLES) ** 1.5
        ax.set(xlim=(0, rating))

    gate = dice.log_uniform("gate", 500, 6000)
    depletion = 1 + volts / (rating * dice.uniform("junction", 0.025, 0.06))
    reverse = gate * dice.uniform("reverse", 0.15, 0.4) * depletion ** -dice.uniform("reverse fall", 0.45, 0.8)
    drain = gate * dice.uniform("drain", 0.25, 0.5) * depletion ** -dice.uniform("drain fall", 0.3, 0.5)
    knee = rating * dice.uniform("knee", 0.2, 0.45)
    if structure == "shielded":
        reverse *= dice.uniform("reverse step", 0.12, 0.3) ** step(volts, knee, 0.3 * knee)
        drain *= 1.25 * dice.uniform("drain step", 0.3, 0.55) ** step(volts, 1.1 * knee, 0.2 * knee)
    elif structure == "superjunction":
        knee *= 0.4
        reverse *= dice.uniform("reverse step", 0.02, 0.05) ** step(volts, knee, 0.2 * knee)
        reverse += gate * dice.uniform("recovery", 0.002, 0.005) * volts / rating
        drain *= 10 * dice.uniform("drain step", 0.02, 0.04) ** step(volts, 1.1 * knee, 0.16 * knee)
    reverse *= 10 ** (0.035 * wander(dice, "reverse", SAMPLES))
    drain *= 10 ** (0.03 * wander(dice, "drain", SAMPLES))
    capacitances = {"Ciss": gate + reverse, "Coss": drain + reverse, "Crss": reverse}

    decades = np.log10([0.8 * reverse.min(), 1.25 * max(values.max() for values in capacitances.values())])
    ax.set(yscale="log", ylim=(10 ** np.floor(decades[0]), 10 ** np.ceil(decades[1])))
    every_decade(ax.yaxis)
    ax.set(xlabel="VDS, Drain-to-source voltage (V)", ylabel="C, Capacitance (pF)")
    left_out = dice.choice("left out", ("Ciss", "Crss"))
    if dice.absent:
        del capacitances[left_out]
    curves = labelled(dice, sheet, ax, {name: (volts, values) for name, values in capacitances.items()})
    sheet.note(ax, f"VGS = 0 V\nf = {dice.choice('test', ('1 MHz', '250 kHz', '100 kHz'))}")

    question = "The plot shows a MOSFET's capacitances (y) against its drain-to-source voltage (x)."
    fields = ask(dice, level, curves, left_out, ("V", "pF"))
    return Problem("Typical capacitances", question, fields, {"structure": structure, "rating_v": rating})
