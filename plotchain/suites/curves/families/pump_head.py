"""A centrifugal pump's head for several impellers, under a net of efficiency contours. The curves end in the open."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import PRINTED, WIDE, bump, finer_grid, frame, span, wander
from plotchain.suites.engine.api import Dice, Floats, Problem, Sheet

LOOKS = PRINTED

DRAWN = (2, 3, 4, 5, 6)  # impellers, by level
CONTOURS = (0, 2, 3, 4, 4)
POINTS_BELOW_BEST = (2, 5, 10, 18)  # of efficiency, on each contour
TRIMS = (1, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7)
SAMPLES = 200
# For flow and head: the unit, and how many of it make a m³/s or a metre.
UNITS = ((("m³/h", 3600), ("m", 1)), (("L/s", 1000), ("m", 1)), (("US gpm", 15850), ("ft", 3.281)))
GRAVITY = 9.81

# From the flow as a share of the best, and the trim, to the flow and the head.
Duty = Callable[[Floats, Floats | float], tuple[Floats, Floats]]


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    trims, left_out = some_of(dice, TRIMS, DRAWN[level - 1])
    (flow_unit, flow_scale), (head_unit, head_scale) = dice.choice("units", UNITS)
    largest = dice.choice("largest", (140, 160, 200, 260, 320))
    speed = dice.choice("speed", (1450, 1750, 2900, 3500))
    tip_speed = np.pi * largest / 1000 * speed / 60
    best_flow = flow_scale * dice.log_uniform("flow", 0.006, 0.03) * tip_speed * (largest / 1000) ** 2
    shut_off = head_scale * dice.uniform("head", 0.95, 1.2) * tip_speed**2 / (2 * GRAVITY)
    shares = np.linspace(0, 1.6, SAMPLES)
    # Recirculation puts a hump or a saddle at low flow, and the head breaks down towards the end.
    shape = 1 + dice.uniform("hump", -0.06, 0.14) * shares - dice.uniform("fall", 0.2, 0.3) * shares**2
    shape -= dice.uniform("saddle", 0, 0.05) * bump(shares, 0.4, 0.22) + 0.03 * shares**6 / 1.4**6
    shape += 0.01 * wander(dice, "head", SAMPLES)

    def duty(share: Floats, trim: Floats | float) -> tuple[Floats, Floats]:
        return best_flow * share * trim**1.4, shut_off * trim**2.1 * np.interp(share, shares, shape)

    run_out = dice.uniform("run out", 1.35, 1.5)
    ax = frame(sheet, WIDE)
    flows, heads = duty(np.array([0, run_out]), trims[0])
    span(ax.xaxis, 0, 1.04 * flows.max())
    span(ax.yaxis, 0, 1.1 * heads.max())
    ax.set(xlabel=f"Flow Q ({flow_unit})", ylabel=f"Head H ({head_unit})")
    finer_grid(dice, ax.xaxis, ax.yaxis)
    curves = [
        sheet.curve(ax, *duty(np.linspace(0, run_out, SAMPLES), trim), f"Ø {largest * trim:.0f} mm", weight=1.15)
        for trim in trims
    ]
    best = dice.integer("best", 68, 86)
    for below in POINTS_BELOW_BEST[: CONTOURS[level - 1]]:
        _contour(sheet, ax, duty, (trims[-1], trims[0]), below, f"{best - below}%", run_out)
    sheet.note(ax, f"n = {speed} rpm")

    question = "The plot shows a pump's head (y) against its flow (x), for several diameters of its impeller."
    fields = ask(dice, level, curves, f"Ø {largest * left_out:.0f} mm", (flow_unit, head_unit))
    return Problem("Pump performance", question, fields, {"best_flow": best_flow, "shut_off": shut_off, "trims": trims})


def _contour(
    sheet: Sheet, ax: Axes, duty: Duty, trims: tuple[float, float], below: float, name: str, run_out: float
) -> None:
    """Draws where the efficiency is `below` points under its best: as a U, or as the two arms of one."""
    smallest, largest = trims
    shares = 1 + np.sqrt(below / 75) * np.linspace(-1, 1, 4 * SAMPLES)
    trim = largest - np.sqrt(np.maximum(below - 75 * (shares - 1) ** 2, 0) / 170)
    shown = (trim >= smallest) & (shares <= run_out)
    sheet.guide(ax, *duty(shares, np.where(shown, trim, np.nan)), name, dash=0, label="start", colour="#787878")
