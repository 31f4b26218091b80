"""The gate drives and switch currents of a two-phase converter as it starts. The load is channels and pulses."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from scipy import ndimage

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Problem,
    Read,
    Sheet,
    Tolerance,
    derived,
    statistic,
    tally,
    x_at,
    y_at,
)

LOOKS = ("instrument", "datasheet", "photo")
HIGHEST_LEVEL = 8

PULSES = (9, 19, 42, 68, 94, 96, 98, 100)  # across the screen, on each channel
CHANNELS = (2, 3, 3, 4, 4, 4, 4, 4)
TIME_TOLERANCE = (0.12, 0.12, 0.08, 0.07, 0.055, 0.055, 0.055, 0.055)  # of the time that a gate is on
EDGE_TOLERANCE = (0.09, 0.07, 0.06, 0.05, 0.05, 0.05, 0.05, 0.05)  # in divisions
TIMEBASES_US = (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000)  # a longer record takes a slower one
NARROWEST_PX = 4.6  # of a pulse, and of a gap
CLEAR_PX = 7.0  # between a current's peak and its cursor
# Places are in divisions, from the bottom left of the screen. Heights are above a channel's ground.
FLOOR, HALF_EDGE = 0.14, 0.004


@dataclass(frozen=True)
class Channel:
    curve: Curve
    ground: float
    us_per_div: float

    def peaks(self, y: Floats) -> Floats:
        """The height of each pulse."""
        raised = y > self.ground + FLOOR
        return np.asarray(np.maximum.reduceat(y, np.flatnonzero(raised[1:] & ~raised[:-1])) - self.ground)

    def count(self, low: float, high: float = np.inf) -> Read:
        return tally(self.curve, lambda _, y: sum(low < height < high for height in self.peaks(y)))

    def time_above(self, height: float, within: Tolerance) -> Read:
        level = self.ground + height
        return statistic(self.curve, lambda x, y: self.us_per_div * np.trapezoid(1.0 * (y > level), x), within)

    def edge(self, height: float, between: tuple[float, float], divisions: float) -> Read:
        level, scale = self.ground + height, self.us_per_div
        return x_at(self.curve, level, divisions * scale, which="first", between=between, convert=lambda x: scale * x)


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, shown = dice.generator("converter"), CHANNELS[level - 1]
    ax = _screen(sheet, (1260, 580) if level > 3 else (1000, 640) if level > 1 else (820, 600))
    step = dice.choice("timebase", TIMEBASES_US[min(level, 4) - 1 :][:9])
    volts, amps = (
        dice.choice("volts", (1, 2, 5, 10, 20) if level > 1 else (0.5, 1, 2, 5)),
        dice.choice("amps", (1, 2, 5, 10)),
    )
    lane, names = 7.8 / shown, [f"CH{number + 1}" for number in range(shown)]
    cursor, pitch = (
        round(0.46 * lane, 1),
        10 / (PULSES[level - 1] * dice.uniform("pulses", 0.85 if level > 3 else 0.65, 1.04)),
    )
    first_start = dice.uniform("start", 0.2, 1.6 if level < 4 else 0.9)
    starts = [first_start, first_start + dice.uniform("delay", 0.4, 3.6 if level < 4 else 1.8)]
    highs = [lane * dice.uniform(f"high{phase}", 0.56, 0.77) for phase in "ab"]
    phases = [
        _pulses(random, start, pitch, dice.uniform(f"duty{phase}", 0.25, 0.7), ax, runts=level > 1)
        for phase, start in enumerate(starts)
    ]
    peaks = [_peak_currents(random, pulses, cursor, CLEAR_PX * 8 / ax.bbox.height) for pulses in phases]

    gates: list[Channel] = []
    currents: list[Channel] = []
    for index, (phase, is_gate) in enumerate([(0, True), (0, False), (1, True), (1, False)]):
        if not is_gate and shown < 3 + phase:
            continue
        pen = len(gates) + len(currents)
        ground, (on, off, share) = 8.1 - lane * (pen + 1) + 0.1 * (shown == 2), phases[phase].T
        last = highs[phase] * share if is_gate else peaks[phase]
        tops = last if is_gate else np.minimum(0.32, last), last
        x, y = _probed(dice.generator(f"noise{index}"), on, off, *tops, ring=float(np.clip(pitch / 5, 0.04, 0.11)))
        weight = (1.4 if level > 3 else 1.9) / sheet.style.line_px
        curve = sheet.curve(ax, x, ground + y, names[pen], pen=pen, dash=0, label="end", weight=weight)
        (gates if is_gate else currents).append(Channel(curve, ground, step))
        ax.plot(-0.09, ground, ">", markersize=13, color=curve.colour, clip_on=False)
        sheet.readout(f"{names[pen]} {f'{volts} V' if is_gate else f'{amps} A'}/div", pen=pen)
        if not is_gate:
            sheet.guide(ax, [0, 10], [ground + cursor] * 2)
    sheet.readout(f"Time {step} µs/div")

    on, off, _ = max(phases[1], key=lambda pulse: (pulse[2], pulse[1] - pulse[0]))
    top = y_at(gates[1].curve, (on + off) / 2, 0.08 * volts, convert=lambda y: volts * (y - gates[1].ground))
    since = "the time from the left edge of the grid to"
    first, second = (gate.curve.name for gate in gates)
    high = f"the high level of {second} above its ground: the flat top of its full pulses, without overshoot"
    delay = f"the time from the first rising edge of {first} to the first rising edge of {second}"
    runts = gates[1].count(0, highs[1] / 2)
    full, divisions = phases[0][phases[0][:, 2] == 1], EDGE_TOLERANCE[level - 1]
    nth = (
        len(full) + dice.integer("beyond", 2, 3) if dice.absent else dice.integer("nth", len(full) // 2 + 1, len(full))
    )
    around = (phases[0][-1, 1] + 0.05, 10) if dice.absent else (full[nth - 1, 0] - 0.02, full[nth - 1, 0] + 0.02)
    late = f"{since} the rising edge of full pulse number {nth} on {first}, counting its first full pulse as 1"
    from_level = [
        (1, Field("high_level_v", high, "V", top)),
        (1, Field("delay_us", delay, "µs", derived("cp_second_start_us - cp_first_start_us"))),
        (1, Field("pulse_time_us", late, "µs", gates[0].edge(highs[0] / 2, around, divisions))),
        (2, Field("runts", f"the number of runts on {second}", "", runts)),
    ]
    for phase, (word, gate) in enumerate(zip(("first", "second"), gates, strict=True)):
        name, half = gate.curve.name, highs[phase] / 2
        time_on = gate.time_above(half, Tolerance(0, TIME_TOLERANCE[level - 1]))
        above = f"the total time for which {name} is above half its high level"
        start = f"{since} the first rising edge of {name}"
        from_level += [
            ((1, 4)[phase], Field(f"{word}_pulses", f"the number of full pulses on {name}", "", gate.count(half))),
            ((3, 4)[phase], Field(f"{word}_on_time_us", above, "µs", time_on)),
            (1, Field(f"cp_{word}_start_us", start, "µs", gate.edge(half, (0, 10), divisions))),
        ]
    fields = [field for lowest, field in from_level if level >= lowest]
    for word, current in zip(("first", "second"), currents, strict=False):
        words = f"the number of pulses on {current.curve.name} that peak above its dashed cursor at {cursor * amps:g} A"
        fields.append(Field(f"{word}_overcurrents", words, "", current.count(cursor)))
    question = (
        "The oscilloscope's grid is 10 divisions wide and 8 high, and the arrow at the left of each channel marks its "
        "ground. On a voltage channel, a full pulse reaches the channel's high level, and a runt is a pulse that stays "
        "below half of it; noise and ringing are not pulses. Take counts and totals over the whole screen."
    )
    params = {"phases": phases, "peaks": peaks, "cursor": cursor, "us_per_div": step, "nth": nth}
    params |= {"high_v": volts * highs[1], "asked": [field.name for field in fields]}
    return Problem("Two-phase converter, start-up", question, fields, params)


def _screen(sheet: Sheet, size: tuple[int, int]) -> Axes:
    ax = sheet.axes(size, margins=(28, 12, 50, 10))
    ax.set(xlim=(0, 10), ylim=(0, 8), xticks=range(11), yticks=range(9))
    ax.tick_params(length=0, labelbottom=False, labelleft=False)
    ax.grid(color="#8c8c8c", linestyle=(0, (1, 2)))  # dotted in every look, so that no line passes for an edge
    across, up = np.arange(0.2, 10, 0.2), np.arange(0.2, 8, 0.2)
    for x, y, marker in ((across, 0, 2), (across, 8, 3), (0, up, 1), (10, up, 0)):
        ax.plot(*np.broadcast_arrays(x, y), linestyle="none", marker=marker, markersize=4, color=sheet.style.frame)
    return ax


def _pulses(random: np.random.Generator, start: float, pitch: float, duty: float, ax: Axes, *, runts: bool) -> Floats:
    """Rows of on, off and share of the high level. Hysteretic control varies both the pulses and the gaps."""
    count, narrowest = max(3, round((9.9 - start) / pitch)), max(NARROWEST_PX * 10 / ax.bbox.width, pitch / 5)
    demand = ndimage.gaussian_filter1d(random.normal(size=count), 3, mode="wrap")
    spare = random.gamma(1.6, size=(count, 2)) * [duty, 1 - duty] * np.exp(np.outer(demand, [1, -1]))
    spans = narrowest + spare / spare.sum() * (9.8 - start - 2 * count * narrowest)
    spans[spans[:, 0].argmax(), 0] += 0.1  # so that one top is plainly flat
    edges = start + np.append(0, np.cumsum(spans))[:-1].reshape(-1, 2)
    # The driver's supply sags now and then, and a short pulse does not turn the switch on.
    weak = (random.random(count) < runts * random.uniform(0.2, 0.5)) & (spans[:, 0] < np.quantile(spans[:, 0], 0.7))
    weak[0] = False
    return np.column_stack([edges, np.where(weak, random.uniform(0.27, 0.37, count), 1)]).round(4)


def _peak_currents(random: np.random.Generator, pulses: Floats, cursor: float, clear: float) -> Floats:
    """The inductor's current ramps while the switch is on, from what the last cycle left in it."""
    widths = pulses[:, 1] - pulses[:, 0]
    left = random.normal(random.uniform(-0.2, 0.3), 0.35, len(widths))
    ramps = np.tanh(0.8 * np.log(widths / np.median(widths)) + left)
    peaks = cursor + np.copysign(clear, ramps) + ramps * cursor * np.where(ramps > 0, 0.55, 0.4)
    return np.where(pulses[:, 2] == 1, peaks, 0).round(4)


def _probed(
    random: np.random.Generator, on: Floats, off: Floats, first: Floats, last: Floats, ring: float
) -> tuple[Floats, Floats]:
    """Pulses whose tops run from `first` to `last`, with noise and the ringing of the probe's ground lead."""
    corners = np.column_stack([on - HALF_EDGE, on + HALF_EDGE, off - HALF_EDGE, off + HALF_EDGE]).ravel()
    x = np.union1d(np.linspace(0, 10, 1101), corners)
    y = np.interp(x, corners, np.column_stack([0 * on, first, last, 0 * on]).ravel())
    edges, jumps = np.column_stack([on, off]).ravel(), np.column_stack([first, -last]).ravel()
    latest = np.maximum(np.searchsorted(edges, x) - 1, 0)
    since = np.maximum(x - edges[latest], 0) / ring
    y += 0.11 * jumps[latest] * np.exp(-2.6 * since) * np.sin(2 * np.pi * since)
    noise = random.normal(0, 0.008, 500).clip(-0.012, 0.012)
    return x, y + np.interp(x, np.linspace(0, 10, 500), noise)
