"""Antennas with coupled resonances behind a feed line, on a Smith chart. The load is traces that loop and cross."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.api import Dice, Field, Problem, Read, Sheet, Unfair, absent, position, to_pixels
from plotchain.suites.v2.families._smith_room import MARKER, SAMPLES, Complexes, Room

LOOKS = ("textbook", "datasheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

TRACES = (2, 6, 13, 18, 19, 20, 21, 22)
FOLLOWED = (2, 2, 3, 4, 4, 4, 4, 4)
CROSSINGS = 1.8  # of an asked trace by each other one, if there is room
TOLERANCE_PX = (7, 5, 5, 5, 5, 5, 5, 5)
MARKERS_APART_PX = 20
SHORTEST = (1.8, 2.4, 2.8, 3.0, 3.0, 3.0, 3.0, 3.0)  # from a name to its marker, in radii of the chart
SWEEP = np.linspace(-1, 1, SAMPLES, dtype=np.float32)  # the detuning, across the band
DESIGNS, TURNS, POOL, POOLS = 2500, 16000, 900, 36
NUMBERED = (0.2, 0.5, 1, 2, 5)
FINE: dict[float, float] = {
    0.1: 1,
    0.3: 1,
    0.4: 1,
    0.6: 2,
    0.8: 2,
    1.5: 5,
    3: 5,
    4: 5,
}  # and the line at which each stops
FAINTNESS = {"datasheet": 0.2, "scan": 0.45}
# The title, what a trace is of, and how its name starts.
SUBJECTS = (
    ("Input impedance of antenna prototypes", "antenna", "A"),
    ("Antenna impedance in each tuner state", "tuner state", "T"),
    ("Input impedance of the array's ports", "port", "P"),
)
ORDINALS = ("first", "second", "third", "fourth")


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, count, followed = dice.generator("antennas"), TRACES[level - 1], FOLLOWED[level - 1]
    ohms, (title, subject, letter) = dice.choice("system", [25, 50, 50, 75, 100, 300]), dice.choice("subject", SUBJECTS)
    ax = sheet.axes((740, 700) if level < 3 else (880, 850), margins=(6, 6, 6, 6))
    ax.set(xlim=(-1.14, 1.14), ylim=(-1.09, 1.09), aspect="equal")
    ax.set_axis_off()
    scale = ohms if dice.share("numbers") < 0.5 else 1
    numbers = _grid(ax, sheet, scale)
    radius = float(np.diff(to_pixels(ax, [0, 1], 0)[:, 0])[0])

    aims = [
        0.72 * dice.share(f"mismatch{index}") * np.exp(2j * np.pi * dice.share(f"phase{index}"))
        for index in range(followed)
    ]
    room = Room(radius, numbers, MARKERS_APART_PX)
    antennas = _choose(random, room, count, aims, SHORTEST[level - 1])
    traces = _reflection(antennas, SWEEP)

    *names, unused = (f"{letter}{number}" for number in random.permutation(count + 3)[: count + 1] + 1)
    pens, weight = random.permutation(count) * (level < 3), 1 if level < 3 else 0.85
    curves = [
        sheet.curve(ax, trace.real, trace.imag, name, pen=int(pen), label="start", weight=weight)
        for trace, name, pen in zip(traces, names, pens, strict=True)
    ]
    frequency = dice.choice("frequency", ["434 MHz", "868 MHz", "915 MHz", "1575 MHz", "2.45 GHz", "3.6 GHz"])
    at, shape = traces[:, MARKER], dice.choice("shape", ["o", "D", "v"])
    markers = sheet.marks(ax, at.real, at.imag, frequency, shape=shape, filled=True, size=11, colour=sheet.style.ink)
    sheet.readout(f"Z0 = {ohms} Ω")
    sheet.readout("Grid in ohms" if scale > 1 else "Grid normalised to Z0")

    def read(index: int, part: str) -> Read:
        if dice.absent and index == 1:
            return absent(sheet, unused)
        per_radius = 1 if part == "magnitude" else 2 * ohms / abs(1 - at[index]) ** 2
        within = float(f"{TOLERANCE_PX[level - 1] * per_radius / radius:.2g}")
        return position(markers, partial(_value, part, ohms), within, index=index, on=curves[index])

    fields = []
    for index, ordinal in enumerate(ORDINALS[:followed]):
        of = f"of {unused if dice.absent and index == 1 else names[index]} at {frequency}"
        fields += [
            Field(f"{ordinal}_resistance_ohm", f"the series resistance R {of}", "Ω", read(index, "real")),
            Field(f"{ordinal}_reactance_ohm", f"the series reactance X {of}, with its sign", "Ω", read(index, "imag")),
            Field(
                f"cp_{ordinal}_reflection", f"the reflection coefficient's magnitude {of}", "", read(index, "magnitude")
            ),
        ]
    question = (
        f"The Smith chart has an impedance grid for a {ohms} Ω system, and one trace for each {subject}. A trace is "
        f"named where its sweep starts, near the rim, and has one marker, at {frequency}. Find the impedance R + jX at "
        "the markers of the named traces. X is positive in the upper half of the chart."
    )
    asked = [None if dice.absent and index == 1 else antennas[index] for index in range(followed)]
    return Problem(title, question, fields, {"antennas": asked, "ohms": ohms, "detuning": float(SWEEP[MARKER])})


def _value(part: str, ohms: float, x: Any, y: Any) -> Any:
    return np.hypot(x, y) if part == "magnitude" else getattr(ohms * (1 + x + 1j * y) / (1 - x - 1j * y), part)


def _grid(ax: Axes, sheet: Sheet, scale: int) -> Complexes:
    """Circles of constant resistance and arcs of constant reactance. Returns where their numbers stand."""
    style, ramp = sheet.style, np.tan(np.linspace(0, np.pi / 2 - 1e-4, 70))

    def draw(stops: dict[float, float], **pen: Any) -> None:
        lines = []
        for value, stop in stops.items():
            along = np.append(np.minimum((1 + value) * ramp, stop), np.nan)
            lines += [value + 1j * along, value - 1j * along, along + 1j * value, along - 1j * value]
        with np.errstate(invalid="ignore"):
            places = 1 - 2 / (np.concatenate(lines) + 1)
        ax.plot(places.real, places.imag, **pen)

    draw(FINE, color=style.grid, linewidth=0.5, alpha=FAINTNESS.get(style.name, 0.6))
    draw(dict.fromkeys(NUMBERED, np.inf), color=style.frame, linewidth=0.9, alpha=0.6)
    outline = np.append(-1, np.exp(1j * np.linspace(0, 2 * np.pi, 240)))
    ax.plot(outline.real, outline.imag, color=style.frame, linewidth=1)
    places = []
    for value in NUMBERED:
        number, rim = f"{value * scale:g}", (1j * value - 1) / (1j * value + 1)
        outside = rim + 0.065 * rim.real + 0.04j * rim.imag
        on_axis = (value - 1) / (value + 1) + 0.027j
        for text, place in ((number, on_axis), (f"+j{number}", outside), (f"−j{number}", outside.conjugate())):
            box = {"facecolor": style.paper, "edgecolor": "none", "pad": 0}
            ax.text(place.real, place.imag, text, ha="center", va="center", size=style.font_px - 2, bbox=box)
            places.append(place)
    return np.array(places)


def _reflection(antennas: Complexes, detuning: Complexes) -> Complexes:
    """A series resonator with two parasitic ones coupled to it, seen through a line. Impedances are normalised."""
    loss, slope, tuned, *parasitic, line, turn = antennas.T[..., None]
    impedance = loss + 1j * slope * (detuning - tuned)
    for peak, sharpness, middle in (parasitic[:3], parasitic[3:]):
        impedance = impedance + peak / (1 + 1j * sharpness * (detuning - middle))
    phase = turn + line * detuning
    return np.asarray((impedance - 1) / (impedance + 1) * (np.cos(phase) - 1j * np.sin(phase)))


def _designs(random: np.random.Generator) -> tuple[Complexes, Complexes]:
    """Antennas and their traces, which start by the rim and have no tight bend."""
    low, high = (
        (0.08, 1.5, -0.1, 1, 1.8, -0.4, 0.4, 1.2, 0.4, 0.1, 0),
        (0.5, 4.5, 0.8, 5, 4.3, 0.3, 3, 3.7, 1.4, 1.6, 0),
    )
    designs = random.uniform(low, high, (4 * DESIGNS, len(low))).astype(np.float32)
    sizes = np.abs(_reflection(designs, SWEEP[[0, 120, 180, 240, MARKER, -1]]))
    designs = designs[(sizes[:, 0] > 0.9) & (sizes[:, 1:].max(axis=1) < 0.86) & (sizes[:, -2] < 0.74)][:DESIGNS]
    shapes = _reflection(designs, SWEEP)
    steps = np.diff(shapes)
    lengths = np.abs(steps)
    smooth = (np.abs(np.diff(steps / lengths)) < lengths[:, 1:] / 0.06).all(axis=1) & (lengths.max(axis=1) < 0.025)
    smooth &= (lengths * (np.abs(shapes[:, 1:]) > 0.85)).sum(axis=1) < 0.5  # it leaves the rim to the names
    return designs[smooth], shapes[smooth]


def _turned(
    random: np.random.Generator, designs: Complexes, shapes: Complexes, room: Room
) -> tuple[Complexes, Complexes]:
    """The same antennas behind lines of many lengths, if their names and markers then have room."""
    picks, turns = random.integers(len(designs), size=TURNS), random.uniform(0, 2 * np.pi, TURNS).astype(np.float32)
    turned = np.cos(turns) - 1j * np.sin(turns)
    ends = turned[:, None] * np.column_stack([shapes[:, [0, MARKER, -1]], shapes.mean(axis=1)])[picks]
    start, marker, _, middle = ends.T
    good = (marker.real < 0.55) & (np.abs(start.real) > np.abs(middle.real) + 0.05)
    good &= np.abs(start.imag) < np.where(start.real * start.imag > 0, 0.72, 0.88)
    kept = np.flatnonzero(good & room.holds(ends[:, :3]))[:POOL]
    return np.column_stack([designs[picks[kept], :-1], turns[kept]]), shapes[picks[kept]] * turned[kept, None]


def _choose(random: np.random.Generator, room: Room, count: int, aims: list[complex], shortest: float) -> Complexes:
    """First those that are asked, with markers near their aims; then others that cross them clearly."""
    chosen: list[Complexes] = []
    designs, shapes = _designs(random)
    long = np.abs(np.diff(shapes[:, :MARKER:5])).sum(axis=1) > shortest
    for _ in range(POOLS * long.any()):
        followed = len(chosen) < len(aims)
        antennas, traces = _turned(random, designs[long | (not followed)], shapes[long | (not followed)], room)
        cells, left = room.cells(traces), np.arange(len(traces))
        while followed == (len(chosen) < len(aims)) and len(left := room.admitted(traces, cells, left)):
            found = left[np.abs(room.crossings(cells[left]) - CROSSINGS * len(aims)).argmin()]
            if followed:
                ranked = left[np.argsort(np.abs(traces[left, MARKER] - aims[len(chosen)]), kind="stable")]
                if (found := next((one for one in ranked[:60] if room.can_follow(traces[one])), None)) is None:
                    break
            room.add(traces[found], followed=followed)
            chosen.append(antennas[found])
            if len(chosen) == count:
                return np.array(chosen)
    raise Unfair("no further trace crosses the asked ones clearly")
