"""Group velocities of guided waves in a liquid-filled pipe. The load is modes that cross.

Above its cut-off, a mode's energy moves by turns into the wall, where it is fast, and into the liquid, where it is
slow. Frequencies are shares of the top of the scale until they are drawn, and velocities are in km/s.
"""

from functools import partial

import numpy as np

from plotchain.suites.engine.api import Dice, Field, Floats, Problem, Sheet, Unfair, derived, y_at
from plotchain.suites.engine.drawing.weave import Batch, Clearing, Weave

LOOKS = ("textbook", "spreadsheet", "scan", "photo")
HIGHEST_LEVEL = 8

MODES = (3, 7, 14, 19, 22, 24, 26, 27)
FOLLOWED = (2, 2, 4, 5, 5, 5, 5, 5)
EXCHANGES = (2, 2, 3, 4, 4, 4, 4, 4)  # how often a mode's energy moves between wall and liquid
SHARES = np.linspace(0, 1, 241)
# Samples at which a mode may be asked, far from its name, and on the way there.
ASKED_AT, MIDWAY_AT = (48, 60, 72, 84), (132, 144, 156, 168)
TOLERANCE = 0.08  # km/s
SLOWEST, FASTEST = 0.9, 5.8
BATCH = 300
CHECKPOINTS = 2
PIPES = ("Water-filled steel pipe", "Oil-filled steel pipe", "Water-filled aluminium tube", "Brine-filled steel casing")
UNITS = (("km/s", 1), ("mm/µs", 1), ("m/s", 1000), ("m/s", 1000), ("cm/µs", 0.1), ("cm/ms", 100))
ORDINALS = ("first", "second", "third", "fourth", "fifth")


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    top_khz, (unit, scale) = dice.choice("top", [100, 200, 400, 500, 800, 1000]), dice.choice("unit", UNITS)
    ax = sheet.axes((900, 620) if level == 1 else (1080, 690), margins=(76, 56, 100, 16))
    ax.set(xlim=(0, top_khz), ylim=(0, 6 * scale), xlabel="Frequency (kHz)", ylabel=f"Group velocity ({unit})")
    ax.set(xticks=np.linspace(0, top_khz, 11), yticks=np.linspace(0, 6 * scale, 13))

    khz, random = SHARES * top_khz, dice.generator("modes")
    weave, count, followed = Weave(ax, khz), MODES[level - 1], FOLLOWED[level - 1]
    tolerance = TOLERANCE * (1.2 if level == 1 else 1) * scale
    ends = np.linspace(*((1.7, 4.8) if level < 3 else (1.1, 5.3)), count) + random.uniform(-0.5, 0.5, count) / count
    # The modes in the thick of the crowd come first, and are the ones asked.
    ends = ends[np.argsort(np.abs(ends - 3.2) + random.uniform(0, 2, count))]
    lacking = dice.integer("lacking", 0, followed - 1) if dice.absent else None
    modes = []
    for index, end in enumerate(ends):
        at = int(random.choice(ASKED_AT))
        cut_offs = (at + 10, at + 20) if index == lacking else (2, at - 24 if index < followed else 72)
        draw = partial(_modes, random, cut_offs, end, EXCHANGES[level - 1], scale)
        ask = partial(_ask, weave, khz, at, tolerance, index < CHECKPOINTS) if index < followed else None
        if mode := weave.grow(draw, ask):
            modes.append(mode)
        elif ask:
            raise Unfair("no mode can be asked fairly")
    if len(modes) < 0.8 * count:
        raise Unfair("too few modes cross the asked ones clearly")
    asked = [mode.question for mode in modes[:followed]]

    # Each circumferential order numbers its modes by their cut-offs. Order 0 is longitudinal, and the others flexural.
    orders, names, curves = random.permutation(len(modes)) % (2 if level < 3 else 4 if level < 5 else 5), {}, {}
    for number, index in enumerate(np.argsort([mode.params["cut_off"] for mode in modes], kind="stable")):
        order = int(orders[number])
        names[index] = f"{'F' if order else 'L'}({order},{(orders[:number] == order).sum() + 3})"
        pen, weight = number if level == 1 else order if level == 2 else 0, 1 if level < 3 else 0.8
        shown = np.isfinite(modes[index].y)
        curves[index] = sheet.curve(
            ax, khz[shown], modes[index].y[shown], names[index], pen=pen, label="end", weight=weight
        )

    fields = []
    for index, frequencies in enumerate(asked):
        field_names = f"{ORDINALS[index]}_velocity", f"cp_{ORDINALS[index]}_midway"
        for name, frequency in zip(field_names, frequencies, strict=False):
            wording = f"the group velocity of {names[index]} at {frequency:g} kHz"
            fields.append(Field(name, wording, unit, y_at(curves[index], frequency, tolerance)))
    path_m = dice.integer("path", 2, 24)
    wording = f"the time that a pulse of {names[0]} at {asked[0][0]:g} kHz takes to travel {path_m} m, one way"
    fields.append(Field("travel_ms", wording, "ms", derived(f"{path_m * scale:g} / first_velocity")))
    question = (
        "The plot shows the dispersion curves of guided waves in a pipe. Each mode is named at its right end. The "
        "curves are smooth, and keep their names where they cross. Read the group velocities of the named modes."
    )
    params = {
        "top_khz": top_khz,
        "scale": scale,
        "modes": [mode.params for mode in modes[:followed]],
        "asked_khz": asked,
    }
    return Problem(f"{dice.choice('pipe', PIPES)}: group velocity dispersion", question, fields, params)


def _modes(random: np.random.Generator, cut_offs: tuple[int, int], end: float, exchanges: int, scale: float) -> Batch:
    """Modes that reach the top of the scale with the velocity `end`."""
    in_wall = (np.arange(exchanges + 1) + random.integers(0, 2, (BATCH, 1))) % 2 == 0
    slownesses = 1 / np.where(in_wall, random.uniform(2.9, 5.7, in_wall.shape), random.uniform(1.3, 3.3, in_wall.shape))
    # Alike within a batch, or late cut-offs would be favoured, as those modes cross fewer others.
    cut_off = SHARES[random.integers(*cut_offs) + random.integers(0, 12, BATCH)]
    reach = np.sqrt(1 - cut_off[:, None] ** 2)
    onsets = reach * (0.1 + 0.88 * (np.arange(exchanges) + random.uniform(0.15, 0.85, (BATCH, exchanges))) / exchanges)
    widths = reach * random.uniform(0.22, 0.4, (BATCH, exchanges)) / exchanges
    done = (1 + np.tanh((reach - onsets) / widths)) / 2
    at_the_top = slownesses[:, 0] + (np.diff(slownesses) * done).sum(axis=1)
    slownesses[:, -1] += (reach[:, 0] / end - at_the_top) / done[:, -1]
    modes = {"cut_off": cut_off, "slownesses": slownesses, "onsets": onsets, "widths": widths}
    plausible = (slownesses.min(axis=1) > 1 / FASTEST) & (slownesses.max(axis=1) < 1 / SLOWEST)
    modes = {key: values[plausible] for key, values in modes.items()}
    return modes, _group_velocity(**modes) * scale, plausible[plausible]


def _group_velocity(cut_off: Floats, slownesses: Floats, onsets: Floats, widths: Floats) -> Floats:
    """dω/dk of a waveguide, whose wavenumber grows with q = √(f² - cut-off²) at the mode's slowness there."""
    squares = SHARES**2 - cut_off[:, None] ** 2
    q = np.sqrt(np.where(squares < 0, np.nan, squares)).astype(np.float32)
    done = 1 + np.tanh((q[:, None] - onsets[..., None].astype(np.float32)) / widths[..., None].astype(np.float32))
    slowness = slownesses[:, :1] + np.einsum("me,mef->mf", np.diff(slownesses) / 2, done)
    return np.asarray(q / np.maximum(SHARES * slowness, 1e-9))


def _ask(
    weave: Weave, khz: Floats, at: int, tolerance: float, has_checkpoint: bool, mode: Floats
) -> list[float] | None:
    """Adds the mode if it can be asked fairly, and gives the frequencies of its read and of its checkpoint."""
    slopes = np.abs(weave.slopes(mode))
    midway = min(MIDWAY_AT, key=lambda sample: slopes[sample])
    samples = [at, midway] if has_checkpoint else [at]
    if (slopes[samples] > 1.2).any():
        return None
    room = 2.1 * tolerance * weave.px_per_unit
    clearings = [Clearing(khz[sample], mode[sample], 3, room) for sample in samples if np.isfinite(mode[sample])]
    if not (route := weave.route(mode, clearings, khz[at], khz[-1])):
        return None
    weave.add(mode, route)
    return [round(khz[sample]) for sample in samples]
