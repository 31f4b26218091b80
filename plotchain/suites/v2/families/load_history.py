"""The logged power of a machine under a fluctuating load, against its ratings. The load is the length of the record."""

import numpy as np
from scipy import ndimage

from plotchain.suites.engine.api import (
    Dice,
    Field,
    Floats,
    Problem,
    Sheet,
    Tolerance,
    Unfair,
    peak,
    statistic,
    tally,
    x_at,
)

LOOKS = ("textbook", "spreadsheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

CYCLES = (6, 18, 54, 96, 134, 138, 142, 146)
TIME_TOLERANCE = (0.12, 0.09, 0.06, 0.05, 0.035, 0.035, 0.035, 0.035)  # of the time above the rating
ENERGY_TOLERANCE = (0.1, 0.1, 0.06, 0.04, 0.03, 0.03, 0.03, 0.03)
CLEAR_PX = 7.0  # between a turning point and a line
NARROWEST_SWING_PX = 3.7
LEAD_PX = 7  # of steady running at each end, which keeps every crossing off the frame
MACHINES = ("Jaw crusher", "Wood chipper", "Scrap shredder", "Dredge cutter", "Hammer mill", "Log debarker")
FULL_SCALES_KW = (50, 100, 200, 250, 400, 500, 1000, 2000, 4000, 5000)
RECORDS_S = (8, 12, 20, 30, 40, 60, 80, 120, 160, 200, 300, 400, 600, 1200, 2000)
# As shares of full scale. Only jams go beyond the highest ordinary peak.
LOWEST, HIGHEST, TRIP = 0.03, 0.8, 0.84


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, dense = dice.generator("load"), level > 3
    full, seconds = dice.choice("scale", FULL_SCALES_KW), dice.choice("record", RECORDS_S)
    ax = sheet.axes((1360, 530) if dense else (1120, 560) if level > 1 else (900, 560), margins=(72, 56, 92, 16))
    ax.set(xlim=(0, seconds), ylim=(0, full), xlabel="Time (s)", ylabel="Motor power (kW)")
    ax.set_yticks(np.linspace(0, full, 11))
    if sheet.style.name == "scan":  # its dark grid would pass for the trace, or for a rating
        ax.grid(linestyle=":")
        ax.grid(level < 3)
    elif dense:
        ax.grid(False, axis="x")

    shares = [0.02 * dice.integer(*draw) for draw in (("light", 11, 13), ("rated", 21, 24), ("overload", 31, 33))]
    light, rated, overload, trip = (round(share * full) for share in (*shares, TRIP))
    lines = np.array([light, rated, overload, trip]) / full
    pixel, cycles = 1 / ax.bbox.height, round(CYCLES[level - 1] * dice.uniform("cycles", 0.88, 1.05))
    turns = _turning_points(dice, random, cycles, lines, CLEAR_PX * pixel * (1 if dense else 1.5))
    times, shares_of_full = _logged(random, turns, lines, ax.bbox.width, pixel)
    times, power = (seconds * times).round(4), (full * shares_of_full).round(3)

    trace = sheet.curve(ax, times, power, weight=(1.35 if dense else 1.8 if level > 2 else 2.2) / sheet.style.line_px)
    for name, value, dash in (("Light", light, 3), ("Rated", rated, 0), ("Overload", overload, 1)):
        sheet.guide(ax, [0, seconds], [value, value], name, limit=True, dash=dash, label="end")

    def rises(name: str, value: int, until: float = np.inf, words: str = "") -> Field:
        read = tally(trace, lambda x, y: np.sum((y[:-1] <= value) & (y[1:] > value) & (x[1:] < until)))
        return Field(name, f"the number of times that the power rises through {value} kW{words}", "", read)

    def time_above(name: str, until: float, words: str, ease: float) -> Field:
        within = Tolerance(0.012 * seconds, ease * TIME_TOLERANCE[level - 1])
        read = statistic(trace, lambda x, y: np.trapezoid(1.0 * ((y > rated) & (x < until)), x), within)
        return Field(name, f"the total time for which the power is above {rated} kW{words}", "s", read)

    # The early part of the record ends on the tick that is farthest from a crossing.
    crossed = ((times[:-1] + times[1:]) / 2)[(power[:-1] <= overload) & (power[1:] > overload)]
    ticks = [tick for tick in ax.get_xticks().tolist() if 0.2 <= tick / seconds <= 0.8]
    room, part = max((np.abs(crossed - tick).min(initial=seconds), tick) for tick in ticks)
    if room < 4 * seconds / ax.bbox.width:
        raise Unfair("every tick cuts through a crossing")
    early = f", between 0 and {part:g} s"
    first_jam = x_at(trace, trip, seconds / (60 if level < 3 else 90), which="first")
    energy = statistic(trace, lambda x, y: np.trapezoid(y, x) / 3600, Tolerance(0, ENERGY_TOLERANCE[level - 1]))
    dips = tally(trace, lambda _, y: np.sum((y[:-1] >= light) & (y[1:] < light)))
    from_level = [
        (1, rises("overloads", overload)),
        (1, Field("first_trip_s", f"the time at which the power first rises through {trip} kW", "s", first_jam)),
        (1, time_above("time_above_rated_s", np.inf, "", 1)),
        (2, Field("dips", f"the number of times that the power falls through {light} kW", "", dips)),
        (3, rises("rises_through_rated", rated)),
        (3, Field("energy_kwh", "the energy that the motor takes over the whole record", "kWh", energy)),
        (1, Field("cp_peak_kw", "the highest power in the record", "kW", peak(trace, "y", full / 50))),
        (3, rises("cp_early_overloads", overload, part, early)),
        (2, time_above("cp_early_time_above_s", part, early, 1.5)),
    ]
    question = (
        f"The record shows a motor's power, with level lines at {light} kW (light load), {rated} kW (rated) and "
        f"{overload} kW (overload). Assess its duty. Count every crossing of a level, however brief, and use the "
        "whole record unless a field says otherwise."
    )
    params = {"times_s": times, "power_kw": power, "levels_kw": [light, rated, overload, trip], "part_s": part}
    fields = [field for first, field in from_level if level >= first]
    params["asked"] = [field.name for field in fields]
    return Problem(f"{dice.choice('machine', MACHINES)} drive, power under load", question, fields, params)


def _turning_points(dice: Dice, random: np.random.Generator, cycles: int, lines: Floats, clear: float) -> Floats:
    """Valleys and peaks in turn. The feed rate drifts, and each lump adds a swing whose size follows Rayleigh's law."""
    count = 2 * cycles + 1
    feed = ndimage.gaussian_filter1d(random.normal(size=count), 2 + cycles / 25, mode="wrap")
    mean = dice.uniform("mean", 0.39, 0.5) + 0.06 * (feed - feed.mean()) / feed.std()
    swings = 0.04 + random.rayleigh(dice.uniform("swing", 0.11, 0.15), count)
    turns = mean + swings * np.where(np.arange(count) % 2, 1, -1)
    # The drive limits its torque, and the machine never takes less than its idling power.
    turns = np.where(turns > HIGHEST - 0.01, random.uniform(0.69, HIGHEST - 0.01, count), turns)
    turns = np.where(turns < LOWEST, random.uniform(LOWEST, 0.14, count), turns)
    for line in lines[:-1]:
        gaps = turns - line
        turns = np.where(np.abs(gaps) < clear, line + np.copysign(clear, gaps) + gaps, turns)
    if not dice.absent:
        first = int(dice.uniform("jam", 0.05, 0.95) * cycles)
        jams = 2 * np.array([first, *random.integers(first, cycles, cycles // 30)]) + 1
        turns[jams] = random.uniform(TRIP + 0.03, 0.98, len(jams))
    return turns


def _logged(
    random: np.random.Generator, turns: Floats, lines: Floats, width_px: float, pixel: float
) -> tuple[Floats, Floats]:
    """Samples through the turning points, with the ripple of the machine on them wherever no line is near."""
    spare = random.gamma(3, size=len(turns) - 1) * (0.1 + np.abs(np.diff(turns)))
    widths = NARROWEST_SWING_PX + spare / spare.sum() * (width_px - 2 * LEAD_PX - NARROWEST_SWING_PX * len(spare))
    turns, widths = np.pad(turns, 1, "edge"), np.pad(widths, 1, constant_values=LEAD_PX)
    steps = np.maximum(3, widths // 4).astype(int)
    phase = np.concatenate([*(turn + np.arange(n) / n for turn, n in enumerate(steps)), [len(steps)]])
    whole, numbers = np.floor(phase), np.arange(len(turns))
    eased = whole + (1 - np.cos(np.pi * (phase - whole))) / 2
    values = np.interp((eased + phase) / 2, numbers, turns)
    room = np.minimum(np.abs(values[:, None] - lines).min(axis=1), np.abs(HIGHEST - values)) / pixel
    ripple = random.normal(0, 0.3, len(phase)).clip(-0.6, 0.6) * np.clip(room - CLEAR_PX, 0, 18) * pixel
    values = np.clip(values + ripple, 0.02, 0.985)
    return np.interp(phase, numbers, np.append(0, np.cumsum(widths)) / widths.sum()), values
