"""Pairs answered marks with true ones."""

import numpy as np

from plotchain.dataset.curves.polyline import Places, Positions

# Below this many pairs, trying them all takes less time than loading scipy.
_FEW_PAIRS = 40_000
# A crowd of more marks than this within the largest distance is far beyond what a picture can show.
_MOST_NEIGHBOURS = 64
_FEW_NEIGHBOURS = 4
_NO_PARTNER = -1


def partners(truth: Places, answer: Places) -> tuple[Places, Places]:
    """Pairs the marks one to one, so that the largest distance in a pair is as small as it can be.

    If one side has more marks, each of those is paired with its nearest on the other side.
    """
    if len(answer) > len(truth):
        return truth[_nearest(truth, answer)], answer
    if len(answer) < len(truth):
        return truth, answer[_nearest(answer, truth)]
    return truth, answer[_one_to_one(truth, answer)]


def may_pair_within(truth: Places, answer: Places, reach: float) -> bool:
    """A quick test that nearly all wrong answers fail: every mark has one of the other side within reach."""
    if len(truth) != len(answer):
        return False
    sides = ((truth, answer), (answer, truth))
    return all(np.abs(own - other[_nearest(other, own)]).max() <= reach for own, other in sides)


def _nearest(marks: Places, places: Places) -> Positions:
    """For each place, the position of the nearest mark."""
    return _neighbours(marks, places, 1)[:, 0]


def _neighbours(marks: Places, places: Places, count: int) -> Positions:
    count = min(count, len(marks))
    if len(marks) * len(places) <= _FEW_PAIRS:
        return np.abs(places[:, None] - marks).argsort(axis=1)[:, :count]
    from scipy.spatial import KDTree

    tree = KDTree(np.column_stack((marks.real, marks.imag)), balanced_tree=False)
    _, positions = tree.query(np.column_stack((places.real, places.imag)), k=count)
    return np.reshape(positions, (len(places), count))


def _one_to_one(truth: Places, answer: Places) -> Positions:
    """For each true mark, the position of its partner."""
    # A right answer needs only a few neighbours, and no longer reach than that of the loneliest mark.
    candidates = _neighbours(answer, truth, _FEW_NEIGHBOURS)
    distances = np.abs(truth[:, None] - answer[candidates])
    matched = np.full(len(truth), _NO_PARTNER)
    wanted, first_to_want = np.unique(candidates[:, 0], return_index=True)
    matched[first_to_want] = wanted
    unwanted = np.delete(answer, wanted)
    least_reach = np.abs(unwanted - truth[_nearest(truth, unwanted)]).max(initial=distances[:, 0].max())
    matched = _extended(matched, np.where(distances <= least_reach, candidates, _NO_PARTNER))
    return _with_a_longer_reach(truth, answer, matched, least_reach) if _NO_PARTNER in matched else matched


def _with_a_longer_reach(truth: Places, answer: Places, matched: Positions, least_reach: float) -> Positions:
    """Completes the pairs, by searching for the shortest reach within which every mark finds a partner."""
    candidates = _neighbours(answer, truth, _MOST_NEIGHBOURS)
    distances = np.abs(truth[:, None] - answer[candidates])
    matched = _extended(matched, np.where(distances <= least_reach, candidates, _NO_PARTNER))
    whole = _extended(matched, candidates) if distances.max() > least_reach else matched
    if _NO_PARTNER in whole:
        whole[whole == _NO_PARTNER] = np.setdiff1d(np.arange(len(answer)), whole)
        return whole
    # Each try goes on from the pairs of the longest reach that was too short, so it has few marks left to place.
    reaches = np.unique(distances[distances > least_reach])
    while len(reaches := reaches[reaches < np.abs(truth - answer[whole]).max()]):
        middle = len(reaches) // 2
        tried = _extended(matched, np.where(distances <= reaches[middle], candidates, _NO_PARTNER))
        if _NO_PARTNER in tried:
            matched = tried
            reaches = reaches[middle + 1 :]
        else:
            whole = tried
            reaches = reaches[:middle]
    return whole


def _extended(matched: Positions, candidates: Positions) -> Positions:
    """As many pairs as the candidates allow. Marks that have a partner may change it, but keep one."""
    if _NO_PARTNER not in matched:
        return matched
    extend = _extended_mark_by_mark if len(matched) ** 2 <= _FEW_PAIRS else _extended_by_a_flow
    return extend(matched, candidates)


def _extended_mark_by_mark(matched: Positions, candidates: Positions) -> Positions:
    """A lone mark takes a free partner, or that of a mark which can find another."""
    holders = {partner: mark for mark, partner in enumerate(matched.tolist()) if partner != _NO_PARTNER}

    def finds_a_partner(mark: int, tried: set[int]) -> bool:
        for partner in candidates[mark].tolist():
            if partner not in tried:
                tried.add(partner)
                if partner not in holders or finds_a_partner(holders[partner], tried):
                    holders[partner] = mark
                    return True
        return False

    for lone in np.flatnonzero(matched == _NO_PARTNER).tolist():
        finds_a_partner(lone, {_NO_PARTNER})
    extended = matched.copy()
    extended[list(holders.values())] = list(holders)
    return extended


def _extended_by_a_flow(matched: Positions, candidates: Positions) -> Positions:
    """The flow runs from the lone true marks to the lone answered ones.

    scipy's `maximum_bipartite_matching` takes minutes for some crowds of a few thousand marks.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    count = len(matched)
    # The nodes are the true marks, then the answered ones, and then these two.
    source = 2 * count
    sink = source + 1
    may_take = (candidates != _NO_PARTNER) & (candidates != matched[:, None])
    lone = np.flatnonzero(matched == _NO_PARTNER)
    paired = np.flatnonzero(matched != _NO_PARTNER)
    holders = np.full(count, sink)
    holders[matched[paired]] = paired
    starts = np.concatenate((np.full(len(lone), source), may_take.nonzero()[0], count + np.arange(count)))
    ends = np.concatenate((lone, count + candidates[may_take], holders))
    network = csr_array((np.ones(len(starts), np.int32), (starts, ends)), shape=(sink + 1, sink + 1))
    flow = maximum_flow(network, source, sink).flow.tocoo()
    taken = (flow.data > 0) & (flow.row < count)
    extended = matched.copy()
    extended[flow.row[taken]] = flow.col[taken] - count
    return extended
