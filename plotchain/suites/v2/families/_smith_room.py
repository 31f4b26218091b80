"""Keeps the traces of a Smith chart clear of names and markers, and their crossings plain. Places are complex."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

SAMPLES, MARKER = 361, 325  # of a trace, and the one that has its marker
CLEAR_SINE = np.sin(np.radians(21))

Complexes = NDArray[Any]


class Room:
    """Maps of the chart, a cell to a pixel, of where another trace may run, and in which direction."""

    def __init__(self, radius: float, numbers: Complexes, around_marker: float) -> None:
        self.radius, self._around_marker, self._side = radius, around_marker, int(2.5 * radius)
        self._barred, self._no_end, self._no_start = np.zeros((3, self._side**2), dtype=bool)
        self._way, self._followed = np.zeros(self._side**2, dtype=np.complex64), np.empty((0, 2))
        self._drawn = np.empty(0, dtype=complex)
        self._barred[self._around(np.add.outer(numbers, [-0.015, 0.015]).ravel(), 9)] = True
        self._no_end[self._around(numbers, 24)] = True
        self._no_start[self._around(np.add.outer(numbers, [-0.03, 0.03]).ravel(), 21)] = True

    def cells(self, places: Complexes) -> Complexes:
        x, y = ((part * self.radius + self._side / 2).astype(np.int32) for part in (places.real, places.imag))
        return np.asarray(y * self._side + x)

    def _around(self, places: Complexes, reach: float) -> Complexes:
        y, x = np.mgrid[-int(reach) : int(reach) + 1, -int(reach) : int(reach) + 1]
        return np.asarray(self.cells(places)[:, None] + (y * self._side + x)[np.hypot(x, y) <= reach])

    def holds(self, ends: Complexes) -> Complexes:
        """Which rows of a start, a marker and an end have room."""
        taken = self._no_start[self.cells(_name_of(ends))].any(axis=1)
        return np.asarray(~taken & ~self._no_end[self.cells(ends[:, 1:])].any(axis=1))

    def admitted(self, traces: Complexes, cells: Complexes, among: Complexes) -> Complexes:
        among = among[self.holds(traces[among[:, None], [0, MARKER, -1]])]
        among = among[~self._barred[cells[among]].any(axis=1)]
        steps, ways = np.diff(traces[among]), self._way[cells[among, 1:]]
        return np.asarray(among[~(np.abs((steps * ways.conj()).imag) < CLEAR_SINE * np.abs(steps * ways)).any(axis=1)])

    def crossings(self, cells: Complexes) -> Complexes:
        """How often each trace crosses those that are followed."""
        return np.asarray(np.diff(self._way[cells] != 0).sum(axis=1) / 2)

    def can_follow(self, trace: Complexes) -> bool:
        """Its marker is in the clear, and it crosses itself at a clear angle, away from other traces."""
        steps, (one, other) = np.diff(trace), self._loops(trace)
        near = np.abs(np.concatenate([self._drawn, trace[one]]) - trace[MARKER]) * self.radius < self._around_marker
        narrow = np.abs(np.sin(np.angle(steps[one] / steps[other]))) < 1.3 * CLEAR_SINE
        at_end = np.abs(trace[: MARKER - 25, None] - trace[[MARKER, -1]]).min() * self.radius < 16
        return not (near.any() or narrow.any() or at_end or self._way[self.cells(trace[one])].any())

    def _loops(self, trace: Complexes) -> Complexes:
        pairs = KDTree(_rows(trace[:-1])).query_pairs(6 / self.radius, output_type="ndarray")
        return np.asarray(pairs[pairs[:, 1] - pairs[:, 0] > 25].T)

    def add(self, trace: Complexes, *, followed: bool) -> None:
        fine = np.interp(np.arange(0, len(trace) - 1, 0.25), np.arange(len(trace)), trace)
        crossings = fine[KDTree(self._followed).query(_rows(fine), distance_upper_bound=2 / self.radius)[0] < 1]
        self._barred[self._around(crossings, 6)] = True
        self._barred[self._around(_name_of(trace), 11)] = True
        self._no_start[self._around(trace[:120:2], 13)] = self._no_start[self._around(_name_of(trace), 20)] = True
        self._no_end[self._around(trace[[MARKER]], 20)] = True
        if followed:
            self._drawn = np.concatenate([self._drawn, fine])
            self._followed, steps = _rows(self._drawn), np.gradient(fine)
            self._way[self._around(fine, 5.5)] = (steps / np.abs(steps))[:, None]
            self._no_end[self._around(trace, 13)] = True
            self._barred[self._around(trace[[MARKER]], self._around_marker)] = True
            self._barred[self._around(trace[[*self._loops(trace)[0], -1]], 8)] = True


def _name_of(traces: Complexes) -> Complexes:
    """The start of each, and the places beside it that its name takes."""
    return np.asarray(traces[..., :1] + np.sign(traces[..., :1].real) * np.array([0, 0.04, 0.08, 0.11]))


def _rows(places: Complexes) -> Complexes:
    return np.column_stack([places.real, places.imag])
