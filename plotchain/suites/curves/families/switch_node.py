"""A switch node's rising edge and its ringing, with two modes that beat, under several remedies."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import WIDE, bump, coloured, frame, span, step, wander
from plotchain.suites.engine.api import Dice, Problem, Sheet

LOOKS = ("instrument",) * 5 + ("datasheet", "datasheet", "textbook", "spreadsheet", "photo")

DRAWN = (1, 2, 2, 3, 3)  # traces, by level
CYCLES = (5, 6, 8, 8, 10)  # of the ringing across the plot
REMEDIES = {"Snubber {:g} pF": (100, 220, 470, 680, 1000), "Boot resistor {:g} Ω": (0, 2.2, 4.7, 10, 15)}
SAMPLES = 1000


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    remedy = dice.choice("remedy", list(REMEDIES))
    values, left_out = some_of(dice, REMEDIES[remedy], DRAWN[level - 1])
    supply = dice.choice("supply", (5, 12, 19, 24, 36, 48))
    nanoseconds = dice.choice("span", (50, 100, 200))
    way = np.linspace(0, 1, SAMPLES)
    edge = dice.uniform("edge", 0.14, 0.26)
    cycles = CYCLES[level - 1] * dice.uniform("ringing", 0.85, 1.2)
    slowing = 0.84 if remedy.startswith("Snubber") else 0.99  # Only added capacitance lowers the frequency.

    lines = {}
    for rank, value in enumerate(values):
        random = dice.generator(f"trace {rank}")
        since = way - edge - 0.012 * rank
        turns = 2 * np.pi * cycles * slowing**rank * np.maximum(since, 0)
        damping = dice.uniform("damping", 0.05, 0.09) * 1.6**rank
        ringing = np.exp(-damping * turns) * np.sin(turns)
        ringing += random.uniform(0.08, 0.2) * np.exp(-0.12 * turns) * np.sin(random.uniform(1.5, 2.4) * turns)
        risen = step(since, -0.008, 0.011 + 0.003 * rank)
        volts = supply * risen * (1 + dice.uniform("overshoot", 0.4, 0.7) * 0.72**rank * ringing)
        # The body diode conducts in the dead time, and the input sags after the edge.
        volts -= 0.7 * step(way, edge - 0.09, 0.008) * (1 - risen) + 0.03 * supply * bump(since, 0.2, 0.2) * risen
        volts += 0.006 * supply * wander(dice, str(rank), SAMPLES, waves=30)
        lines[remedy.format(value)] = (nanoseconds * way, volts)

    ax = frame(sheet, WIDE)
    span(ax.xaxis, 0, nanoseconds)
    span(ax.yaxis, -0.7 - 0.05 * supply, 1.08 * max(volts.max() for _, volts in lines.values()))
    ax.set(xlabel="Time (ns)", ylabel="Switch-node voltage (V)")
    curves = coloured(sheet, ax, lines)

    question = "The plot shows the voltage (y) at a buck converter's switch node against time (x)."
    fields = ask(dice, level, curves, remedy.format(left_out), ("ns", "V"), wording='the trace "{}"')
    return Problem("Switch-node ringing", question, fields, {"supply_v": supply, "values": values})
