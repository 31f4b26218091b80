"""Radiated emissions of a clocked board, against a stepped limit. The load is harmonics and polarisations."""

from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from scipy import ndimage

from plotchain.suites.engine.api import (
    Dice,
    Field,
    Floats,
    Problem,
    Sheet,
    Unfair,
    peak,
    tally,
    to_data,
    to_pixels,
    x_at,
)

LOOKS = ("textbook", "spreadsheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

HARMONICS = (10, 28, 84, 112, 140, 144, 148, 152)  # in each panel
BAND_MHZ = (30, 1000)
MARGIN_DB, SPAN_DB = 6, 55
CLEAR_PX = 6.5  # between a tip and a line
HIGHEST_ORDINARY_DB, WORST_AHEAD_DB = 8, 4.5  # over the limit, and of the worst peak over all others


@dataclass(frozen=True)
class Limit:
    distance_m: int
    steps_mhz: tuple[float, ...]
    levels: tuple[float, ...]

    def at(self, mhz: Floats) -> Floats:
        return np.asarray(np.array(self.levels)[np.searchsorted(self.steps_mhz, mhz)])


LIMITS = (
    Limit(3, (230,), (40, 47)),
    Limit(10, (230,), (30, 37)),
    Limit(3, (230,), (50, 57)),
    Limit(3, (88, 216, 960), (40, 43.5, 46, 54)),
    Limit(10, (88, 216, 960), (39, 43.5, 46.4, 49.5)),
)


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, limit = dice.generator("board"), dice.choice("limit", LIMITS)
    axes = _panels(sheet, level, limit)
    clock = BAND_MHZ[1] / (HARMONICS[level - 1] * dice.uniform("clock", 0.85, 1.04))
    mhz = clock * np.arange(np.ceil(38 / clock), 988 / clock)
    pixel = SPAN_DB / axes[0].bbox.height
    clear = CLEAR_PX * pixel * (1.5 if level < 3 else 1)
    # A harmonic on a step would have two limits, so none stands out there.
    places, steps = (to_pixels(axes[0], values, 0)[:, 0] for values in (mhz, limit.steps_mhz))
    mhz = mhz[np.abs(places[:, None] - steps).min(axis=1) > CLEAR_PX]

    source = 2.2 * (-1) ** np.round(mhz / clock + 1) + random.normal(0, 2.5, len(mhz))  # odd harmonics are stronger
    worst_db = dice.uniform("worst_db", 8.5, 22)
    highest = min(HIGHEST_ORDINARY_DB, worst_db - WORST_AHEAD_DB)
    excesses = [_excess(random, source + dice.uniform(f"gain{n}", -4, 1), highest, clear) for n in range(len(axes))]
    allowed = np.flatnonzero(limit.at(mhz) < limit.levels[0] + 9)
    worst = dice.choice("worst", allowed.tolist())
    excesses[0][worst] = worst_db
    tips = [limit.at(mhz) + excess for excess in excesses]
    weight = (1.35 if level > 3 else 1.7) / sheet.style.line_px
    traces = []
    for pen, ax in enumerate(axes):
        traces.append(sheet.curve(ax, *_sweep(random, ax, mhz, tips[pen], limit), pen=pen, dash=0, weight=weight))
        edges, levels = np.repeat([BAND_MHZ[0], *limit.steps_mhz, BAND_MHZ[1]], 2)[1:-1], np.repeat(limit.levels, 2)
        sheet.guide(ax, edges, levels, "Limit", limit=True, dash=0, label="end")
        sheet.guide(ax, edges, levels - MARGIN_DB, "Margin", label="end", colour=sheet.style.limit)
    sheet.readout(f"RBW 120 kHz    Peak detector    Distance {limit.distance_m} m")

    def above(x: Floats, y: Floats, excess: float = 0) -> Floats:
        """The frequencies of the peaks that exceed the limit by more than this."""
        over = y > limit.at(x) + excess
        return np.asarray(x[1:][over[1:] & ~over[:-1]])

    def in_either(x: Floats, y: Floats, other_x: Floats, other_y: Floats) -> int:
        return len(np.unique(np.round(np.append(above(x, y), above(other_x, other_y)) / clock)))

    scans = ["the horizontal scan", "the vertical scan"] if len(axes) > 1 else ["the scan"]
    fields = []
    for prefix, scan, trace in zip(("", "vertical_"), scans, traces, strict=False):
        failing = tally(trace, lambda x, y: len(above(x, y)))
        fields.append(Field(f"{prefix}peaks_over", f"the number of peaks of {scan} above the limit", "", failing))
        if level > 1:
            marginal = tally(trace, lambda x, y: len(above(x, y, -MARGIN_DB)) - len(above(x, y)))
            words = f"the number of peaks of {scan} above the margin line but below the limit"
            fields.append(Field(f"{prefix}peaks_marginal", words, "", marginal))
    if len(axes) > 1:
        words = "the number of frequencies with a peak above the limit in one scan or in both, each counted once"
        fields.append(Field("failing_frequencies", words, "", tally(traces, in_either)))

    around, its_limit = (mhz[worst] - clock / 2, mhz[worst] + clock / 2), float(limit.at(mhz[worst]))
    worst_peak = f"the peak of {scans[0]} that exceeds the limit by the most dB"
    excess = peak(traces[0], "y", 0.7 if level < 4 else 1.1, between=around, convert=lambda y: y - its_limit)
    threshold = _threshold(dice, tips[0], limit.at(mhz), clear)
    first = f"the frequency of the lowest-frequency peak of {scans[0]} that is above {threshold} dBµV/m"
    fields += [
        Field("worst_excess_db", f"the level minus the limit, for {worst_peak}", "dB", excess),
        Field("first_strong_mhz", first, "MHz", x_at(traces[0], threshold, which="first")),
        Field("cp_worst_mhz", f"the frequency of {worst_peak}", "MHz", peak(traces[0], "x", between=around)),
    ]
    split = max(step for step in limit.steps_mhz if step < 500)
    if level > 2:
        words = f"the number of peaks of {scans[0]} above the limit at frequencies under its step at {split} MHz"
        fields.append(Field("cp_low_over", words, "", tally(traces[0], lambda x, y: int(np.sum(above(x, y) < split)))))
    question = (
        "The plot shows radiated emissions, with a stepped limit (solid) and a margin line (dashed) "
        f"{MARGIN_DB} dB below it. A peak is one narrow spike out of the noise floor, and its level is that of its "
        "tip. Judge each peak against the lines at its own frequency."
    )
    params = {"mhz": mhz, "tips": tips, "steps_mhz": limit.steps_mhz, "limits": limit.levels, "level": level}
    return Problem("Radiated emissions", question, fields, {**params, "threshold": threshold, "split_mhz": split})


def _panels(sheet: Sheet, level: int, limit: Limit) -> list[Axes]:
    size = (1260, 580) if level > 3 else (1120, 580) if level > 1 else (920, 580)
    axes = sheet.panels(1 + (level > 3), 1, size, margins=(88, 56, 72, 12), joined=True)
    low = limit.levels[0] - 24
    labels = ["Horizontal\n(dBµV/m)", "Vertical\n(dBµV/m)"] if level > 3 else ["Field strength (dBµV/m)"]
    for ax, label in zip(axes, labels, strict=True):
        ax.set(xscale="log" if level < 3 else "linear", xlim=BAND_MHZ, ylim=(low, low + SPAN_DB), ylabel=label)
        ticks = [30, 50, 70, 100, 200, 300, 500, 700, 1000] if level < 3 else [30, *range(100, 1001, 100)]
        ax.set_xticks(ticks, [str(tick) if ax is axes[-1] else "" for tick in ticks])
        ax.tick_params(which="minor", labelbottom=False)
        ax.set_yticks([tick for tick in range(0, 100, 10 if level > 3 else 5) if 2 < tick - low < SPAN_DB - 2])
        if sheet.style.name == "scan":  # its dark grid would pass for peaks, or for the limit
            ax.grid(which="both", linestyle=":")
            ax.grid(level < 3, which="both")
            ax.tick_params(direction="out", right=True)
        elif level > 2:
            ax.grid(False, axis="x")
    axes[-1].set_xlabel("Frequency (MHz)")
    return axes


def _excess(random: np.random.Generator, source: Floats, highest: float, clear: float) -> Floats:
    """Each harmonic over the limit, in dB, after the resonances of the cables and the reflections of the site."""
    cables = ndimage.gaussian_filter1d(random.normal(size=len(source)), 1 + len(source) / 40, mode="wrap")
    excess = source + 2.5 * (cables - cables.mean()) / cables.std() + random.normal(0, 3, len(source))
    excess = np.where(excess > HIGHEST_ORDINARY_DB, random.uniform(3, HIGHEST_ORDINARY_DB, len(source)), excess)
    # Each class of peak is squeezed into the part of its range that is clear of the lines.
    below = np.interp(excess, [-30, -12, -MARGIN_DB], [-13, -12, -MARGIN_DB - clear])
    between = np.interp(excess, [-MARGIN_DB, 0], [clear - MARGIN_DB, -clear])
    over = np.interp(excess, [0, HIGHEST_ORDINARY_DB], [clear, highest])
    return np.select([excess < -MARGIN_DB, excess < 0], [below, between], over)


def _sweep(random: np.random.Generator, ax: Axes, mhz: Floats, tips: Floats, limit: Limit) -> tuple[Floats, Floats]:
    """The receiver's noise, which rises with the antenna factor, and a spike of its bandwidth at each harmonic."""
    centres = to_pixels(ax, mhz, 0)[:, 0]
    grass = np.arange(ax.bbox.x0, ax.bbox.x1, 1.5)
    grass = grass[np.abs(grass[:, None] - centres).min(axis=1) > 1.6]
    places = np.concatenate([centres, centres - 1, centres + 1, grass])
    x = to_data(ax, np.column_stack([places, places]))[0]
    hump = 1.2 * np.sin(random.uniform(3, 6) * np.log(x) + random.uniform(0, 7))
    y = limit.levels[0] - 20 + 7 * x / BAND_MHZ[1] + hump + random.normal(0, 0.55, len(x)).clip(-1.5, 1.5)
    y[: len(tips)] = tips
    order = np.argsort(x)
    return x[order], y[order]


def _threshold(dice: Dice, tips: Floats, limits: Floats, clear: float) -> int:
    """A whole level that no peak comes near, up to the first that exceeds it."""
    if dice.absent:
        return int(np.ceil(tips.max() + 2.4 * clear))
    records = np.maximum.accumulate(tips)
    by_first_peak = {}
    for level in range(int(limits[0]), int(tips.max())):
        first = int(np.argmax(tips > level))
        if np.abs(records - level).min() > clear and level > limits[first] + clear:
            by_first_peak[first] = level
    if not by_first_peak:
        raise Unfair("no peak stands clear of those before it")
    return dice.choice("threshold", list(by_first_peak.values())[-2:])
