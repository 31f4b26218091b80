"""A Campbell diagram of a machine train: whirl modes against shaft speed. The load is modes that cross.

Speeds are shares of the top speed, and frequencies are shares of the top of the scale, until they are drawn.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from plotchain.suites.engine.api import Dice, Field, Floats, Problem, Sheet, Tolerance, Unfair, crossing, y_at
from plotchain.suites.engine.drawing.weave import Batch, Clearing, Weave

LOOKS = ("textbook", "spreadsheet", "scan", "photo")
HIGHEST_LEVEL = 8

MODES = (4, 9, 17, 21, 26, 27, 29, 30)
FOLLOWED = (2, 2, 4, 5, 6, 6, 6, 6)
BENDS = (1, 2, 3, 4, 4, 4, 4, 4)  # changes of a mode's support stiffness along the run-up
EARLIEST = (0.25, 0.35, 0.5, 0.62, 0.68, 0.7, 0.7, 0.7)  # of the critical speeds that are asked
# The top speed in rpm, and the top of the scale and its step in Hz.
RANGES = ((4000, 350, 50), (5000, 450, 50), (6000, 500, 50), (8000, 700, 100), (9000, 800, 100), (10000, 900, 100))
RANGES_OF_PINIONS = ((12000, 1000, 100), (14000, 1200, 100), (16000, 1400, 200), (20000, 1800, 200))
MACHINES = ("Geared compressor train", "Turbine and gearbox", "Turboexpander", "Feed pump train", "Test rig driveline")
SPEEDS = np.linspace(0, 1, 201)
TOLERANCE_OF_SPEED, TOLERANCE_OF_FREQUENCY = 0.01, 0.015
BATCH = 200
CHECKPOINTS = 3
CLEAR_OF_THE_ORIGIN = 0.07  # up to here the order lines run together, and are dotted
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class Asked(NamedTuple):
    order: int
    midway_rpm: int | None


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    top_rpm, top_hz, step_hz = dice.choice("range", RANGES + RANGES_OF_PINIONS)
    ax = sheet.axes((920, 600) if level == 1 else (1080, 690), margins=(76, 56, 50, 16))
    ax.set(xlim=(-0.075 * top_rpm, top_rpm), ylim=(0, top_hz), xlabel="Shaft speed (rpm)")
    ax.set(xticks=range(0, top_rpm + 1, 500 if top_rpm < 6000 else 1000 if top_rpm < 12000 else 2000))
    ax.set(
        yticks=range(0, top_hz + 1, step_hz), ylabel=dice.choice("label", ["Natural frequency (Hz)", "Frequency (Hz)"])
    )

    rpm, random = SPEEDS * top_rpm, dice.generator("modes")
    orders = (1, 2, 4, 6) if level == 1 else (1, 2, 3, 4, 5, 6, 8)
    weave, count, followed = Weave(ax, rpm), MODES[level - 1], FOLLOWED[level - 1]
    lines: dict[int, Floats] = {order: order * rpm / 60 for order in orders}
    starts = (
        np.linspace(*((0.2, 0.75) if level == 1 else (0.1, 0.92)), count) + random.uniform(-0.1, 0.1, count) / count
    )
    # The modes in the thick of the crowd come first, and are the ones asked.
    starts = starts[np.argsort(np.abs(starts - 0.5) + random.uniform(0, 0.35, count))]
    lacking = dice.integer("lacking", 0, followed - 1) if dice.absent else None
    modes = []
    for index, start in enumerate(starts):
        earliest = None if index == lacking else EARLIEST[level - 1]
        ask = partial(_ask, weave, rpm, lines, earliest, index < CHECKPOINTS, random) if index < followed else None
        if mode := weave.grow(partial(_modes, random, start, BENDS[level - 1], top_hz), ask):
            modes.append(mode)
        elif ask:
            raise Unfair("no mode can be asked fairly")
    if len(modes) < 0.85 * count:
        raise Unfair("too few modes cross the asked ones clearly")
    asked = [mode.question for mode in modes[:followed]]

    prefix, names, curves = dice.choice("prefix", ["M", "M", "#"]), {}, {}
    for number, index in enumerate(np.argsort([mode.y[0] for mode in modes])):
        names[index], pen = f"{prefix}{number + 1}", number if level == 1 else number % 3 if level == 2 else 0
        weight = 1 if level < 3 else 0.8
        curves[index] = sheet.curve(
            ax, rpm, modes[index].y, names[index], pen=pen, dash=0, label="start", weight=weight
        )
    guides = {}
    for order in orders:
        ends = np.array([0, CLEAR_OF_THE_ORIGIN * top_rpm, min(top_rpm, 0.972 * top_hz * 60 / order)])
        sheet.guide(ax, ends[:2], order * ends[:2] / 60, dash=2)
        guides[order] = sheet.guide(ax, ends[1:], order * ends[1:] / 60, f"{order}X", label="end")

    fields = []
    for index, (order, midway) in enumerate(asked):
        named, within = f"mode {names[index]}", Tolerance(TOLERANCE_OF_SPEED * top_rpm * (1.2 if level == 1 else 1), 0)
        critical = crossing(curves[index], guides[order], "x", within)
        wording = f"the shaft speed at which {named} crosses the {order}X line"
        fields.append(Field(f"{ORDINALS[index]}_critical_rpm", wording, "rpm", critical))
        if midway:
            on_the_way = y_at(curves[index], midway, TOLERANCE_OF_FREQUENCY * top_hz)
            wording = f"the frequency of {named} at {midway} rpm"
            fields.append(Field(f"cp_{ORDINALS[index]}_hz", wording, "Hz", on_the_way))
    question = (
        "In this Campbell diagram the solid curves are natural frequencies, each named at its left end. They are "
        "smooth, and keep their names where they cross. The dashed straight lines are orders of the shaft speed. "
        "Find the critical speeds of the named modes."
    )
    params = {"top_rpm": top_rpm, "top_hz": top_hz, "modes": [mode.params for mode in modes[:followed]], "asked": asked}
    return Problem(f"{dice.choice('machine', MACHINES)}: Campbell diagram", question, fields, params)


def _modes(random: np.random.Generator, at_rest: float, bends: int, top_hz: float) -> Batch:
    """Bearings, seals and gear meshes take up and shed load along the run-up, so a mode's stiffness moves in steps."""
    ways = random.choice([-1, 1], (BATCH, 1)) * np.cumprod(random.choice([-1, -1, -1, 1], (BATCH, bends)), axis=1)
    moves = ways * random.uniform(0.25, 1, (BATCH, bends)) * min(0.1 + 0.05 * bends, 0.1 + 0.5 * at_rest)
    plateaus = np.maximum(at_rest + np.cumsum(moves, axis=1), 0.5 * at_rest)
    modes = {
        "at_rest": np.full(BATCH, at_rest),
        "stiffenings": np.diff(plateaus**2, axis=1, prepend=at_rest**2),
        "onsets": 0.06 + 0.9 * (np.arange(bends) + random.uniform(0.1, 0.9, (BATCH, bends))) / bends,
        "widths": random.uniform(0.26, 0.44, (BATCH, bends)) / max(bends, 1.5),
        "gyroscopic": random.uniform(-0.3, 0.25, BATCH),  # positive in forward whirl
    }
    shares = _whirl(**modes)
    return modes, shares * top_hz, (shares.min(axis=1) > 0.04) & (shares.max(axis=1) < 0.945)


def _whirl(at_rest: Floats, stiffenings: Floats, onsets: Floats, widths: Floats, gyroscopic: Floats) -> Floats:
    """The positive root of f² - 2 g Ω f - k(Ω) = 0, where k is the stiffness over the modal mass."""
    speeds = SPEEDS.astype(np.float32)
    steps = np.tanh((speeds - onsets[..., None].astype(np.float32)) / widths[..., None].astype(np.float32))
    stiffness = at_rest[:, None] ** 2 + np.einsum("mb,mbs->ms", stiffenings / 2, steps - steps[..., :1])
    spin = gyroscopic[:, None] * SPEEDS
    return np.asarray(spin + np.sqrt(spin**2 + np.where(stiffness > 0, stiffness, np.nan)))


def _ask(
    weave: Weave,
    rpm: Floats,
    lines: dict[int, Floats],
    earliest: float | None,
    has_checkpoint: bool,
    random: np.random.Generator,
    mode: Floats,
) -> Asked | None:
    """Adds the mode if it can be asked fairly. Without `earliest`, the order that is asked stays below it."""
    gaps = {order: (mode - line) * weave.px_per_unit for order, line in lines.items()}
    slope = weave.slopes(mode)
    stops = [at for at in (60, 70, 80, 90, 100) if abs(slope[at]) < 1.2 and min(abs(g[at]) for g in gaps.values()) > 13]
    if not stops:
        return None
    at = random.choice(stops)
    midway = Clearing(rpm[at], mode[at], 3, 21)
    for order in random.permutation(list(lines)).tolist():
        gap, clearings, stop = gaps[order], [midway] if has_checkpoint else [], rpm[-1]
        if earliest is None:
            if not 30 < gap.min() < 200:
                continue
        else:
            met = int((gap < 0).argmax())
            once = np.abs(SPEEDS[np.abs(gap) < 14] - SPEEDS[met]).max(initial=0) < 0.05
            steep = weave.slopes(lines[order] - mode)[met] > 0.4
            if not (earliest < SPEEDS[met] < 0.975 and once and steep and (gap[met:] < 0).all()):
                continue
            stop = np.interp(0, -gap[met - 1 : met + 1], rpm[met - 1 : met + 1])
            clearings.append(Clearing(stop, order * stop / 60, 19, 7))
        if route := weave.route(mode, clearings, 0, max(stop, midway.x)):
            weave.add(mode, route)
            return Asked(order, round(midway.x) if has_checkpoint else None)
    return None
