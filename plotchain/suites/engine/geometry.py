"""Lines and clouds of points, in pixels."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.transforms import BboxBase
from numpy.typing import ArrayLike, NDArray
from scipy.spatial import KDTree

Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

# The 3 px of the rules, with room for a photo's perspective, which shrinks the far side.
SLIP = 3.2


class Unfair(Exception):
    """This draw would be unfair to a reader, or its picture does not prove its truths. It is drawn again."""


def to_pixels(ax: Axes, x: ArrayLike, y: ArrayLike) -> Floats:
    """One row for each point."""
    ax.apply_aspect()
    pairs = np.column_stack([np.ravel(part) for part in np.broadcast_arrays(x, y)]).astype(float)
    return np.asarray(ax.transData.transform(pairs))


def to_data(ax: Axes, points: Floats) -> Floats:
    """Two rows: x and y."""
    return np.asarray(ax.transData.inverted().transform(np.reshape(points, (-1, 2)))).T


def centre_and_size(box: BboxBase) -> tuple[Floats, Floats]:
    low, high = box.get_points()
    return (low + high) / 2, np.abs(high - low)


def inside(ax: Axes, points: Floats, margin: float = 0.0) -> Mask:
    centre, size = centre_and_size(ax.bbox)
    away, half = np.abs(points - centre), size / 2 - margin + 1e-6
    if ax.name == "polar":
        return np.asarray(np.hypot(*away.T) <= half[0])
    return np.asarray((away <= half).all(axis=1))


def densified(points: Floats) -> Floats:
    """The same line, corners included, in steps of at most a pixel. A gap (NaN) stays a gap."""
    steps = np.clip(np.ceil(np.nan_to_num(np.hypot(*np.diff(points, axis=0).T))), 1, 4000).astype(int)
    starts = np.repeat(np.arange(len(steps)), steps)
    shares = (np.arange(steps.sum()) - np.repeat(np.cumsum(steps) - steps, steps)) / steps[starts]
    moves = np.nan_to_num(points[starts + 1] - points[starts])
    return np.vstack([points[starts] + shares[:, None] * moves, points[-1:]])


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def sideways(directions: Floats) -> Floats:
    return np.asarray(directions[..., ::-1] * (-1, 1))


def sine(one: Floats, other: Floats) -> Floats:
    """Of the angle between unit directions, with its sign."""
    return np.asarray((sideways(one) * other).sum(axis=-1))


def runs(mask: Mask) -> list[tuple[int, int]]:
    """The start and the stop of each stretch of true values."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def distances(points: Floats, cloud: Floats, reach: float = 50.0) -> Floats:
    """From each point to the nearest of the cloud, and `reach` at most."""
    tree = KDTree(cloud, balanced_tree=False, compact_nodes=False)
    return np.asarray(np.minimum(tree.query(points, distance_upper_bound=reach)[0], reach))


def joined(clouds: list[Floats]) -> Floats:
    return np.vstack([np.empty((0, 2)), *clouds])


def lattice(across: ArrayLike, up: ArrayLike) -> Floats:
    return np.stack(np.meshgrid(np.asarray(across), np.asarray(up)), axis=-1).reshape(-1, 2).astype(float)


def filled_box(centre: Floats, size: Floats, degrees: float = 0.0) -> Floats:
    """Points at most 3 px apart that fill a rectangle."""
    across, up = (np.linspace(-side / 2, side / 2, int(side / 3) + 2) for side in size)
    along = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    return np.asarray(centre + lattice(across, up) @ np.array([along, sideways(along)]))


def ring(radius: float, count: int = 16) -> Floats:
    angles = np.linspace(0, 2 * np.pi, count, endpoint=False)
    return np.asarray(radius * np.column_stack([np.cos(angles), np.sin(angles)]))


def nearest(points: Floats, place: Floats) -> int:
    return int(np.hypot(*(points - place).T).argmin())
