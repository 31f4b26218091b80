"""A plot as the reader sees it: two scales, and the curve, symbols and dashed lines inside the frame."""

from functools import cached_property

import numpy as np
from scipy import ndimage

from plotchain.suites.v1.reference.picture import Floats, UnreadableError, centre, decode, find_frame, grown
from plotchain.suites.v1.reference.scales import horizontal_scale, vertical_scale
from plotchain.suites.v1.reference.trace import TracedCurve

_INSET = 3  # clears the frame's own line
# Data is dark, dashed lines are mid-toned and the grid is light.
_DARK, _MID, _LIGHT = 0.57, 0.41, 0.26


class Plot:
    """Methods return pixels; `x` and `y` turn them into values."""

    def __init__(self, image: bytes, x_unit: str | None, y_unit: str | None) -> None:
        ink = decode(image)
        box = find_frame(ink)
        self.x, self.y = horizontal_scale(ink, box, x_unit), vertical_scale(ink, box, y_unit)
        self.left, self.bottom = box.left + _INSET, box.bottom + _INSET
        self.inside = ink[self.bottom : box.top + 1 - _INSET, self.left : box.right + 1 - _INSET]

    @cached_property
    def data(self) -> Floats:
        """How much of each pixel the curve or a symbol covers."""
        dark = self.inside > _DARK
        patches = ndimage.label(dark, np.ones((3, 3)))[0][dark]
        dark[dark] = np.bincount(patches)[patches] > 30  # no specks
        near = grown(dark)
        cover = np.zeros_like(self.inside)
        cover[near] = np.clip((self.inside[near] - _MID) / (2 * (_DARK - _MID)), 0, 1)
        return cover

    @cached_property
    def curve(self) -> TracedCurve:
        return TracedCurve.through(self.data, self.left, self.bottom)

    @cached_property
    def steep_curve(self) -> TracedCurve:
        """The curve row by row, so with x and y exchanged."""
        return TracedCurve.through(self.data.T, self.bottom, self.left)

    def outline(self) -> tuple[TracedCurve, TracedCurve]:
        """The lowest and the highest point of the curve's centre line in each column: what sharp tips need."""
        xs = self.curve.xs
        covered = self.data[:, xs.astype(int) - self.left] > 0.3
        half_width = 1
        lowest, highest = covered.argmax(axis=0), len(covered) - 1 - covered[::-1].argmax(axis=0)
        return TracedCurve(xs, self.bottom + lowest + half_width), TracedCurve(xs, self.bottom + highest - half_width)

    def dot(self) -> tuple[float, float]:
        """The one place where the ink is much wider than a line."""
        density = ndimage.uniform_filter(self.data, 9)
        if density.max() < 0.9:
            raise UnreadableError("no dot")
        rows, columns = np.nonzero(density > 0.8)
        column, row = np.average([columns, rows], axis=1, weights=density[rows, columns] - 0.8)
        return self.left + column, self.bottom + row

    def symbols(self) -> list[tuple[float, float, bool]]:
        """The centre of each separate symbol, and whether it is hollow."""
        patches, count = ndimage.label(self.data > 0, np.ones((3, 3)))
        return [
            (self.left + column, self.bottom + row, bool(self.data[round(row), round(column)] < 0.5))
            for row, column in ndimage.center_of_mass(self.data, patches, list(range(1, count + 1)))
        ]

    def dashed_column(self) -> float:
        return self.left + self._dashed_line(axis=0)

    def dashed_row(self) -> float:
        return self.bottom + self._dashed_line(axis=1)

    def _dashed_line(self, axis: int) -> float:
        cover = ((self.inside > _LIGHT) & (self.data == 0)).mean(axis=axis)
        cover[cover > 0.9] = 0  # a solid line
        best = int(cover.argmax())
        if cover[best] < 0.3:
            raise UnreadableError("no dashed line")
        return centre(cover, best - 2, best + 3)
