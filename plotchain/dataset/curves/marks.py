"""Pairs answered marks with true ones."""

import numpy as np
from numpy.typing import NDArray

from plotchain.dataset.curves.polyline import Places

Positions = NDArray[np.intp]

# Below this many pairs, trying them all takes less time than loading scipy.
_FEW_PAIRS = 40_000
# A crowd of more marks than this within the largest distance is far beyond what a picture can show.
_MOST_NEIGHBOURS = 64


def partners(truth: Places, answer: Places) -> tuple[Places, Places]:
    """Pairs the marks one to one, so that the largest distance in a pair is as small as it can be.

    If one side has more marks, each of those is paired with its nearest on the other side.
    """
    if len(answer) > len(truth):
        return truth[_nearest(truth, answer)], answer
    nearest = _nearest(answer, truth)
    if len(answer) < len(truth) or len(set(nearest.tolist())) == len(truth):
        return truth, answer[nearest]
    return truth, answer[_one_to_one(truth, answer)]


def _nearest(marks: Places, places: Places) -> Positions:
    """For each place, the position of the nearest mark."""
    if len(marks) * len(places) <= _FEW_PAIRS:
        return np.asarray(np.abs(places[:, None] - marks).argmin(axis=1))
    return _neighbours(marks, places, 1)[:, 0]


def _neighbours(marks: Places, places: Places, count: int) -> Positions:
    from scipy.spatial import KDTree

    tree = KDTree(np.column_stack((marks.real, marks.imag)))
    _, positions = tree.query(np.column_stack((places.real, places.imag)), k=count)
    return np.reshape(positions, (len(places), count))


def _one_to_one(truth: Places, answer: Places) -> Positions:
    """Searches for the shortest reach within which every true mark finds an answered one of its own."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    candidates = _neighbours(answer, truth, min(len(answer), _MOST_NEIGHBOURS))
    distances = np.abs(truth[:, None] - answer[candidates])

    def matched_within(reach: float) -> Positions:
        in_reach = distances <= reach
        pairs = (in_reach.nonzero()[0], candidates[in_reach])
        graph = csr_array((np.ones(len(pairs[0])), pairs), shape=(len(truth), len(answer)))
        return maximum_bipartite_matching(graph, perm_type="column").astype(np.intp)

    reaches = np.unique(distances)
    low = 0
    high = len(reaches) - 1
    while low < high:
        middle = (low + high) // 2
        if (matched_within(reaches[middle]) >= 0).all():
            high = middle
        else:
            low = middle + 1
    matched = matched_within(reaches[low])
    matched[matched < 0] = np.setdiff1d(np.arange(len(answer)), matched)
    return matched
