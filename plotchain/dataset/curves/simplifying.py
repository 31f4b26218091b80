"""The few points of a line that it takes to follow it."""

from plotchain.dataset.curves.polyline import Places, Polyline


def corners(places: Places, within: float) -> list[int]:
    """Returns the positions of the places to keep, so that no other is farther than `within` from their line."""
    kept = [0, len(places) - 1]
    unsure = [(0, len(places) - 1)]
    while unsure:
        first, last = unsure.pop()
        if farthest := Polyline(places[[first, last]]).farthest(places[first:last], only_above=within):
            middle = first + farthest.position
            kept.append(middle)
            unsure += [(first, middle), (middle, last)]
    return sorted(kept)
