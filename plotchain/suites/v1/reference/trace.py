"""The centre line of a curve, in pixels, and the measurements that are taken on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.polynomial import Polynomial
from scipy import ndimage

from plotchain.suites.v1.reference.picture import Floats, Mask, UnreadableError, runs


@dataclass(frozen=True)
class TracedCurve:
    xs: Floats
    ys: Floats

    @classmethod
    def through(cls, weights: Floats, left: int, bottom: int) -> Self:
        """One point for each column of ink, but for those where the edge of the picture cuts the line."""
        mass = weights.sum(axis=0)
        columns = np.flatnonzero((mass > 1) & (weights[0] < 0.5) & (weights[-1] < 0.5))
        if len(columns) < 20:
            raise UnreadableError("no curve")
        # Not a matrix product, whose threads would compete with other test workers.
        heights = np.einsum("r,rc->c", np.arange(len(weights), dtype=weights.dtype), weights)[columns] / mass[columns]
        return cls((columns + left).astype(np.float64), heights + bottom)

    def smoothed(self, pixels: float) -> Self:
        return type(self)(self.xs, ndimage.gaussian_filter1d(self.ys, pixels, mode="nearest"))

    def fit(self, chosen: Mask, degree: int = 1) -> Polynomial:
        if chosen.sum() <= degree + 1:
            raise UnreadableError("too little of the curve")
        return Polynomial.fit(self.xs[chosen], self.ys[chosen], degree).convert()

    def height(self, x: float, reach: float = 12) -> float:
        """From a line through the points nearby, which averages noise out and reaches past the ends."""
        return float(self.fit(np.abs(self.xs - x) <= reach)(x))

    def reaching(self, y: float, beyond: float, within: float) -> float:
        """Where the curve would meet a level, by the part that lies from `beyond` to `within` pixels above it."""
        intercept, slope = self.fit((self.ys > y + beyond) & (self.ys < y + within)).coef.astype(float)
        return float((y - intercept) / slope)

    def final_level(self, pixels: int = 40) -> float:
        return float(self.ys[-pixels:].mean())

    def crossings(self, level: float | Floats) -> Floats:
        above = self.ys - level
        before = np.flatnonzero((above[:-1] > 0) != (above[1:] > 0))
        if not len(before):
            raise UnreadableError("the curve does not reach the level")
        share = above[before] / (above[before] - above[before + 1])
        return np.asarray(self.xs[before] + share * np.diff(self.xs)[before])

    def peak(self, depth: float = 10) -> tuple[float, float]:
        """The top of a cubic through the crest, down to `depth` pixels below it."""
        smooth = self.smoothed(2).ys
        start, stop = next(run for run in runs(smooth > smooth.max() - depth) if run[1] > smooth.argmax())
        crest = (self.xs >= self.xs[start]) & (self.xs <= self.xs[stop - 1])
        fine = np.linspace(self.xs[start], self.xs[stop - 1], 400)
        heights = self.fit(crest, 3)(fine)
        return float(fine[heights.argmax()]), float(heights.max())
