"""Quick tests by which a family keeps its curves and marks apart before it draws them."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from plotchain.suites.engine.drawing.series import CLEAR_SINE, CROSSINGS_APART_PX, MEETING_PX
from plotchain.suites.engine.geometry import SLIP, Floats, Indices, Mask, inside, ring, to_data, to_pixels

Region = Callable[[Floats, Floats], Mask]


def crosses_clearly(ax: Axes, x: Floats, candidates: Floats, followed: Floats, others: Iterable[Floats] = ()) -> Mask:
    """Which candidate curves meet `followed` only at clear angles, and never where one of `others` meets it.

    Each curve has a y for every `x`, and those are a few pixels apart at most. `candidates` has a row for each curve.
    """
    across, line = to_pixels(ax, x, followed).T
    gaps, other_gaps = (
        to_pixels(ax, x, np.reshape(list(curves), (-1, len(x))))[:, 1].reshape(-1, len(x)) - line
        for curves in (candidates, others)
    )
    slope, slopes = np.gradient(line, across), np.gradient(line + gaps, across, axis=1)
    stretch, stretches = np.sqrt(1 + slope**2), np.sqrt(1 + slopes**2)
    near = np.abs(gaps) < (MEETING_PX + 0.5) * stretches
    narrow = np.abs(slopes - slope) < 1.05 * CLEAR_SINE * stretch * stretches
    clear = ~((near & narrow).any(axis=1) | near[:, 0] | near[:, -1])
    lengths = np.cumsum(stretch * np.abs(np.gradient(across)))
    (rows, new), (_, old) = crossings_along(gaps, lengths), crossings_along(other_gaps, lengths)
    clear[rows[(np.abs(new[:, None] - old) < CROSSINGS_APART_PX + 1.1).any(axis=1)]] = False
    return np.asarray(clear)


def crossings_along(gaps: Floats, lengths: Floats) -> tuple[Indices, Floats]:
    rows, at = np.nonzero((gaps[:, :-1] < 0) != (gaps[:, 1:] < 0))
    before, after = gaps[rows, at], gaps[rows, at + 1]
    return rows, lengths[at] + (lengths[at + 1] - lengths[at]) * before / (before - after)


def spaced(ax: Axes, x: ArrayLike, y: ArrayLike, size: float = 10, regions: Sequence[Region] = ()) -> Mask:
    """Which marks to keep, first come first served, so that none touches another, the frame or a region's edge."""
    points, radius = to_pixels(ax, x, y), 0.65 * size + 0.7
    keep = inside(ax, points, radius + 3)
    for region in regions:
        keep &= ~on_edge(ax, points, radius, region)
    tree = KDTree(points)
    for index in range(len(points)):
        if keep[index]:
            keep[tree.query_ball_point(points[index], 2 * radius + 1)] = False
            keep[index] = True
    return keep


def on_edge(ax: Axes, points: Floats, radius: float, region: Region) -> Mask:
    around = np.asarray(region(*to_data(ax, points[:, None] + ring(radius + SLIP)))).reshape(len(points), 16)
    return np.asarray(around.any(axis=1) & ~around.all(axis=1))
