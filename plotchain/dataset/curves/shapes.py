"""Tells from a trace's points whether joining them in order of x gives the curve that was meant."""

from itertools import pairwise

from plotchain.dataset.curves.axes import Axis, Points, Shape, ordered_by_x

# A loop that is ordered by x zigzags between its two sides, which makes it this many times longer, or more.
_ZIGZAG = 1.5
_NOTICEABLE_JUMP = 0.02
# Of the points of a scatter, about two thirds are peaks or dips. Of a curve's, hardly any are.
_SHARE_OF_TURNS = 0.3
_FEWEST_POINTS = 8


def likely_shape(points: Points, x_axis: Axis, y_axis: Axis) -> Shape:
    """Marks that lie along a curve pass for a line, and are fairly judged as one."""
    if len(points) < _FEWEST_POINTS:
        return "line"
    listed, ordered = (
        [complex(x_axis.share(x), y_axis.share(y)) for x, y in order] for order in (points, ordered_by_x(points))
    )
    if _length(ordered) > _ZIGZAG * _length(listed) and not _is_jagged(listed):
        return "path"
    return "points" if _turns_in_y(ordered) > _SHARE_OF_TURNS * len(points) else "line"


def _steps(places: list[complex]) -> list[complex]:
    return [end - start for start, end in pairwise(places)]


def _length(places: list[complex]) -> float:
    return sum(map(abs, _steps(places)))


def _is_jagged(places: list[complex]) -> bool:
    sharp_turns = [before for before, after in pairwise(_steps(places)) if (after * before.conjugate()).real < 0]
    return len(sharp_turns) > _SHARE_OF_TURNS / 2 * len(places)


def _turns_in_y(places: list[complex]) -> int:
    rises = [step.imag for step in _steps(places) if abs(step.imag) > _NOTICEABLE_JUMP]
    return len([before for before, after in pairwise(rises) if before * after < 0])
