"""A flight manual's take-off chart, chased from panel to panel along guide lines.

The load is panels and cases. From level 4 the chart is entered through a day's forecast for many airstrips, whose
lines cross.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Leg,
    Problem,
    Sheet,
    Unfair,
    chase,
    crosses_clearly,
    y_at,
)

LOOKS = ("textbook", "datasheet", "scan", "photo")
HIGHEST_LEVEL = 8

LINES = (4, 5, 9, 15, 19, 21, 23, 24)  # in the first panel
CASES = (1, 2, 3, 3, 5, 5, 5, 5)
CORRECTIONS = ("m", "mw", "mswo", "mso", "mso", "mso", "mso", "mso")  # by initial: mass, slope, wind, obstacle
SHARE_OF_SCALE = (0.025, 0.02, 0.016, 0.016, 0.016, 0.016, 0.016, 0.016)  # the tolerance
FIRST_FORECAST = 4
SCALES = (("m", 250), ("m", 500), ("m", 750), ("ft", 1000), ("ft", 1500), ("ft", 2500), ("ft", 4000))
LOW, HIGH = 0.6, 2.2  # the vertical scale, in distances on a standard day at sea level
GUIDES = np.linspace(0.5, 2.3, 19)
HOURS = np.linspace(0, 24, 193)
LEAST_SWEEP = 0.75  # of an asked forecast, so that it crosses many others
POOL = 4000  # forecasts to choose from

Entry = tuple[Curve, str, float, dict[str, Any]]  # a line, a case's words, where the line is entered, and its physics


@dataclass(frozen=True)
class Correction:
    """The distance grows as exp(gain·s + bend·s²), s of the way across the panel, and more so if it is long."""

    label: str
    wording: str
    ticks: Sequence[float]
    reference: float
    gain: float
    bend: float

    def applied(self, distance: float, x: Floats) -> Floats:
        way = (x - self.reference) / (self.ticks[-1] - self.ticks[0])
        return np.asarray(distance * np.exp((self.gain * way + self.bend * way**2) * distance**0.25))


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    unit, scale = dice.choice("scale", SCALES)
    corrections = [_corrections(dice, unit)[initial] for initial in CORRECTIONS[level - 1]]
    widths = [4.2 if level >= FIRST_FORECAST else 1.9 if level == 3 else 1.3, *[1] * len(corrections)]
    size = (900, 600) if level == 1 else (1200, 615)
    first, *others = axes = sheet.panels(1, len(widths), size, margins=(62, 58, 80, 28), widths=widths, joined=True)
    for ax in axes:
        ax.set(ylim=(LOW * scale, HIGH * scale), yticks=scale * np.linspace(LOW, HIGH, 9))
        ax.set_yticks(scale * np.linspace(LOW + 0.1, HIGH - 0.1, 8), minor=True)
        ax.tick_params(labelleft=ax is first, labelright=ax is axes[-1])
    axes[-1].set_ylabel(f"Take-off distance ({unit})")
    axes[-1].yaxis.set_label_position("right")

    entries = (_forecasts if level >= FIRST_FORECAST else _altitudes)(dice, level, sheet, first, scale)
    guides = [_guide_lines(sheet, ax, one, scale) for ax, one in zip(others, corrections, strict=True)]
    within = float(f"{SHARE_OF_SCALE[level - 1] * (HIGH - LOW) * scale:.3g}")
    random, fields, cases, listed = dice.generator("cases"), [], [], []
    for number, (curve, words, x, physics) in enumerate(entries, 1):
        entered = y_at(curve, x, 0.8 * within)
        for _ in range(30):
            stops = [_stop(random, one) for one in corrections]
            legs = [Leg(*leg) for leg in zip(guides, [one.reference for one in corrections], stops, strict=True)]
            if (end := chase(entered, legs, within)).truth is not None or entered.truth is None:
                break
        conditions = [
            one.wording.format(stop, hundreds=100 * stop) for one, stop in zip(corrections, stops, strict=True)
        ]
        listed.append(f"Case {number}: {', '.join([words, *conditions])}.")
        cases.append({**physics, "stops": stops})
        fields.append(
            Field(f"distance_{number}", f"the take-off distance of case {number}, after all panels", unit, end)
        )
        at_entry = f"the distance of case {number} in the first panel, before any correction"
        fields.append(Field(f"cp_entry_{number}", at_entry, unit, entered))
        if number == 1 and len(legs) > 1:
            after_mass = "the distance of case 1 after the second panel"
            fields.append(Field("cp_second_panel_1", after_mass, unit, chase(entered, legs[:1], within)))
    question = (
        "Find the take-off distance of each case. All panels share one vertical scale. Start on the case's line in the "
        "first panel. For each further panel, from left to right, move horizontally to its reference line (REF), then "
        "follow the guide lines, left or right, to the case's value, keeping the same fraction of the vertical gap "
        f"between the guide lines above and below. {' '.join(listed)}"
    )
    params = {"scale": scale, "cases": cases, "corrections": [vars(one) for one in corrections]}
    return Problem("Take-off distance, paved dry runway", question, fields, params)


def _corrections(dice: Dice, unit: str) -> dict[str, Correction]:
    mass_unit, step = ("kg", dice.integer("aircraft", 1, 4)) if unit == "m" else ("lb", dice.integer("aircraft", 3, 8))
    masses = [step * count for count in (12, 11, 10)]
    heights = (0, 5, 10, 15) if unit == "m" else (0, 20, 40, 60)

    def shape(name: str, gain: float) -> tuple[float, float]:
        return gain * dice.uniform(f"{name}.gain", 0.8, 1.2), dice.uniform(f"{name}.bend", -0.07, 0.07)

    return {
        "m": Correction(
            f"Mass (100 {mass_unit})", f"mass {{hundreds:g}} {mass_unit}", masses, masses[0], *shape("mass", -0.36)
        ),
        "s": Correction("Upslope (%)", "upslope {:g}%", (-2, 0, 2), 0, *shape("slope", 0.3)),
        "w": Correction("Headwind (kt)", "headwind {:g} kt", (-10, 0, 10, 20), 0, *shape("wind", -0.42)),
        "o": Correction(f"Obstacle ({unit})", f"obstacle {{:g}} {unit}", heights, 0, *shape("obstacle", 0.32)),
    }


def _stop(random: np.random.Generator, correction: Correction) -> float:
    values = np.linspace(correction.ticks[0], correction.ticks[-1], 5 * len(correction.ticks) - 4)
    return round(float(random.choice(values[np.abs(values - correction.reference) > 0.15 * np.ptp(values)])), 6)


def _guide_lines(sheet: Sheet, ax: Axes, correction: Correction, scale: float) -> list[Curve]:
    ticks, style = correction.ticks, sheet.style
    room = (0.17 if ax.bbox.width < 200 else 0.1) * (ticks[-1] - ticks[0])
    ax.set(xlim=(ticks[0] - room, ticks[-1] + room), xticks=ticks, xlabel=correction.label)
    ax.set_xticks(np.convolve(ticks, [0.5, 0.5], "valid"), minor=True)
    ax.axvline(correction.reference, color=style.ink, linewidth=2.4)
    ax.text(
        correction.reference,
        1.008,
        "REF",
        transform=ax.get_xaxis_transform(),
        ha="center",
        va="bottom",
        size=sheet.style.font_px - 1,
    )
    x = np.linspace(ticks[0], ticks[-1], 25)
    lines = [correction.applied(distance, x) for distance in GUIDES]
    shown = [line for line in lines if ((line > LOW) & (line < HIGH)).sum() > 4]
    return [sheet.curve(ax, x, scale * line, weight=0.7) for line in shown]


def _altitudes(dice: Dice, level: int, sheet: Sheet, ax: Axes, scale: float) -> list[Entry]:
    """Distance against temperature: a power of the air's density. Each line ends at the engine's cooling limit."""
    ax.set(xlim=(-24, 54), xticks=range(-20, 51, 10), xlabel="Outside air temperature (°C)")
    ax.set_title("Pressure altitude", size=sheet.style.font_px - 1)
    power, hottest = dice.uniform("power", 1.6, 1.95), dice.uniform("hottest", 38, 50)
    altitudes = np.arange(LINES[level - 1]) * (1000 if level == 3 else 2000)
    curves, limits = [], hottest - altitudes / 500
    for feet, limit in zip(altitudes, limits, strict=True):
        celsius = np.linspace(-20, limit, 40)
        density = (1 - 6.8756e-6 * feet) ** 5.2559 * 288.15 / (celsius + 273.15)
        distance = density**-power * (1 + 4e-5 * np.maximum(celsius - 10, 0) ** 2)  # the engine is derated when hot
        curves.append(sheet.curve(ax, celsius, scale * distance, f"{feet} ft" if feet else "Sea level"))
    entries: list[Entry] = []
    for case in range(CASES[level - 1]):
        beyond = dice.absent and case == CASES[level - 1] - 1
        line = dice.integer(f"altitude{case}", 2 * beyond, len(curves) - 1)
        at = round(limits[line] + 5 if beyond else dice.uniform(f"celsius{case}", -15, limits[line] - 3))
        physics = {"feet": altitudes[line], "celsius": at, "power": power, "shown": not beyond}
        entries.append((curves[line], f"pressure altitude {altitudes[line]} ft, temperature {at} °C", at, physics))
    return entries


def _forecasts(dice: Dice, level: int, sheet: Sheet, ax: Axes, scale: float) -> list[Entry]:
    """Distance through a day: each strip's heat peaks at its own hour, and its wind turns about twice a day."""
    ax.set(xlim=(-2.9, 25), xticks=range(0, 25, 2), xlabel="Time of departure (h UTC)")
    ax.set_title("Airstrips, with forecast temperature and wind", size=sheet.style.font_px - 1)
    random, count, asked = dice.generator("weather"), LINES[level - 1], CASES[level - 1]
    hours = [dice.integer(f"hour{case}", 17, 23) for case in range(asked)]
    periods = np.column_stack([np.full(POOL, 24), random.uniform(10, 17, POOL)])
    swings, peaks = random.uniform((0.08, 0.06), (0.55, 0.36), (POOL, 2)), random.uniform(0, 24, (POOL, 2))
    turns = (2 * np.pi * (HOURS - peaks[..., None]) / periods[..., None]).astype(np.float32)
    changes = np.einsum("pw,pwt->pt", swings, np.cos(turns))
    changes -= changes[:, :1]
    falls, rises = changes.min(axis=1), changes.max(axis=1)
    starts = random.permutation(np.linspace(0.76, 2.04, count) + random.uniform(-0.1, 0.1, count) / count)
    lines: list[Floats] = []
    chosen: list[int] = []
    for start in starts:
        on_scale = (start + falls > LOW + 0.04) & (start + rises < HIGH - 0.04)
        if len(lines) < asked:  # it must end where the chase can stay on the chart
            on_scale &= np.abs(start + changes[:, 8 * hours[len(lines)]] - 1.4) < 0.55
            on_scale &= rises - falls > LEAST_SWEEP
        for batch in np.array_split(random.permutation(np.setdiff1d(np.flatnonzero(on_scale), chosen)), 12):
            if len(found := batch[_clear(ax, scale, start + changes[batch], lines, hours)]):
                break
        else:
            raise Unfair("no further forecast crosses the asked ones clearly")
        chosen.append(found[0])
        lines.append(start + changes[found[0]])

    # One strip's forecast may end early, whether or not it is asked.
    short = asked - 1 if dice.absent else count - 1 if dice.share("short") < 0.4 else None
    names = [f"S-{number}" for number in random.choice(range(11, 80), count, replace=False)]
    entries: list[Entry] = []
    for index, (line, name, pick) in enumerate(zip(lines, names, chosen, strict=True)):
        shown = (hours[-1] - dice.uniform("ends", 2, 4) if index == short else 24) >= HOURS
        curve = sheet.curve(ax, HOURS[shown], scale * line[shown], name, label="start", weight=0.8)
        if index < asked:
            weather = {"start": line[0], "swings": swings[pick], "peaks": peaks[pick], "periods": periods[pick]}
            physics = {**weather, "hour": hours[index], "shown": index != short}
            entries.append((curve, f"airstrip {name} at {hours[index]}:00 UTC", hours[index], physics))
    return entries


def _clear(ax: Axes, scale: float, tried: Floats, lines: list[Floats], hours: list[int]) -> Any:
    """Which rows of `tried` keep away from every read, and cross the asked lines clearly."""
    kept = np.arange(len(tried))
    for case, hour in enumerate(hours):
        around = np.s_[8 * hour - 1 : 8 * hour + 2]
        for other in lines if case == len(lines) else lines[case : case + 1]:
            kept = kept[np.abs(tried[kept, around] - other[around]).min(axis=1) > 0.045]
    for followed in lines[: len(hours)]:
        if len(kept):
            rest = [scale * line for line in lines if line is not followed]
            kept = kept[crosses_clearly(ax, HOURS, scale * tried[kept], scale * followed, rest)]
    return kept
