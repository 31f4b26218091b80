"""Finds the ticks of an axis, reads their labels, and fits the scale that they make."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from plotchain.suites.v1.reference.glyphs import read_number, read_unit
from plotchain.suites.v1.reference.picture import Box, Floats, UnreadableError, centre, runs

_LEAST_TICKS = 3  # any two ticks fit a scale; a third confirms it
_TEXT = 0.4  # darker than any speck from compression
_TICK_ERROR = 1.5  # pixels


@dataclass(frozen=True)
class Scale:
    """Call it with a pixel to get the value there."""

    slope: float
    intercept: float
    logarithmic: bool
    unit: float

    def __call__(self, pixel: float) -> float:
        value = self.slope * pixel + self.intercept
        return float(self.unit * (np.power(10, value) if self.logarithmic else value))

    def pixel(self, value: float) -> float:
        shown = value / self.unit
        return float(((np.log10(shown) if self.logarithmic else shown) - self.intercept) / self.slope)


def horizontal_scale(ink: Floats, box: Box, base_unit: str | None) -> Scale:
    ticks, length = _major_ticks(ink[: box.bottom][::-1], box.left, box.right)
    margin = ink[: max(box.bottom - length - 1, 0)]
    lines = runs(margin.max(axis=1) > _TEXT, bridge=2)
    if len(lines) < 2:
        raise UnreadableError("no labels")
    labels, title = (margin[max(start - 1, 0) : stop + 1] for start, stop in (lines[-1], lines[-2]))
    words = runs(labels.max(axis=0) > _TEXT, bridge=0.6 * len(labels))
    readings = [(tick, read_number(labels[:, slice(*word)])) for tick, word in _paired(ticks, words)]
    return _fit(readings, read_unit(title, base_unit) if base_unit else 1)


def vertical_scale(ink: Floats, box: Box, base_unit: str | None) -> Scale:
    ticks, length = _major_ticks(ink[:, : box.left].T[::-1], box.bottom, box.top)
    lowest = max(box.bottom - length - 1, 0)
    margin = ink[:, : max(box.left - length - 1, 0)].copy()
    margin[:lowest] = 0
    blocks = runs(margin.max(axis=0, initial=0) > _TEXT, bridge=3)
    if len(blocks) < 2:
        raise UnreadableError("no labels")
    title, labels = margin[:, : blocks[0][1] + 1], margin[:, blocks[0][1] + 2 :]
    lines = runs(labels.max(axis=1, initial=0) > _TEXT, bridge=2)
    readings = [(tick, read_number(labels[slice(*line)])) for tick, line in _paired(ticks, lines)]
    return _fit(readings, read_unit(title.T[::-1], base_unit) if base_unit else 1)


def _major_ticks(outwards: Floats, first: int, last: int) -> tuple[list[float], int]:
    """The places of the longest marks that start in the first row, and their length."""
    lengths = np.logical_and.accumulate(outwards[:30] > 0.45).sum(axis=0)
    lengths[:first] = lengths[last + 1 :] = 0
    longest = int(lengths.max(initial=0))
    if longest < 3:
        raise UnreadableError("no ticks")
    tips = outwards[longest - 2]
    return [centre(tips, start - 1, stop + 1) for start, stop in runs(lengths > 0.7 * longest)], longest


def _paired(ticks: list[float], labels: list[tuple[int, int]]) -> list[tuple[float, tuple[int, int]]]:
    return [(tick, (max(start - 1, 0), stop + 1)) for tick in ticks for start, stop in labels if start <= tick < stop]


def _fit(readings: list[tuple[float, float | None]], unit: float) -> Scale:
    """The linear or logarithmic scale that most labels agree on, so that a misread one does no harm."""
    pixels, values = np.array([reading for reading in readings if reading[1] is not None]).reshape(-1, 2).T
    best, agreeing = None, max(_LEAST_TICKS - 1, len(readings) // 2)
    for logarithmic in (False, True):
        levels = np.log10(values) if logarithmic else values
        for first, second in combinations(range(len(pixels)), 2):
            slope = (levels[second] - levels[first]) / (pixels[second] - pixels[first])
            agree = np.abs((levels - levels[first]) / slope - (pixels - pixels[first])) < _TICK_ERROR
            if slope > 0 and agree.sum() > agreeing:
                slope, intercept = np.polyfit(pixels[agree], levels[agree], 1)
                best, agreeing = Scale(slope, intercept, logarithmic, unit), agree.sum()
    if best is None:
        raise UnreadableError("the tick labels make no scale")
    return best
