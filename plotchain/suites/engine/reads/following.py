"""Whether a reader who finds a curve's name can follow it from end to end, and see where it ends."""

import numpy as np

from plotchain.suites.engine.drawing.series import CLEAR_SINE, MEETING_PX, Curve
from plotchain.suites.engine.geometry import (
    Floats,
    Indices,
    Mask,
    Unfair,
    distances,
    inside,
    joined,
    runs,
    sideways,
    sine,
    unit,
)

_ON_THE_FRAME_PX = 1.5
_TIP_PX = 5  # a curve that turns back within this length has a tip
_BAND_PX = 30  # the widest band of merged lines that is looked for


def check_whole(curve: Curve, reach: Floats) -> None:
    """Raises Unfair unless all of the curve is plain to see. `reach` is the tolerance in pixels, across and up."""
    _check_frame(curve, reach)
    _check_name(curve)
    others = [one for one in curve.panel.curves if one is not curve and not one.is_guide]
    _check_meetings(curve, others, reach)
    _check_bands(curve, [one for one in others if one.colour == curve.colour], reach)
    _check_tips(curve, others)


def _check_frame(curve: Curve, reach: Floats) -> None:
    if curve.steps.max() > 1.5:
        raise Unfair(f"{curve} has a gap, or leaves the frame and comes back")
    for start, stop in runs(~inside(curve.ax, curve.points, _ON_THE_FRAME_PX)):
        if np.hypot(*(np.ptp(curve.points[start:stop], axis=0) / reach)) > 1:
            raise Unfair(f"{curve} runs along the frame, so it is not plain where it ends")


def _check_name(curve: Curve) -> None:
    if curve.label is None and len(curve.panel.curves) > 1:
        raise Unfair(f"{curve} is one of several, and is not named on the plot")
    if curve.name and sum(one.name == curve.name for one in curve.panel.series) > 1:
        raise Unfair(f"two series are called {curve}")
    if curve.label == "legend" and curve.look_alikes():
        raise Unfair(f"a legend cannot tell {curve} from a curve that looks the same")
    if curve.label in ("start", "end"):
        tip = curve.points[[0 if curve.label == "start" else -1]]
        if distances(tip, curve.panel.ink(but=(curve,)))[0] < 3 * MEETING_PX:
            raise Unfair(f"the name of {curve} stands where another series is too")


def _check_meetings(curve: Curve, others: list[Curve], reach: Floats) -> None:
    """Curves may merge for good. Those that look the same may not merge and part again."""
    merged = np.zeros(len(curve.points), dtype=bool)
    for other in others:
        away, partners = map(np.asarray, other.tree.query(curve.points, distance_upper_bound=MEETING_PX))
        for start, stop in runs(away < MEETING_PX):
            for end in {start, stop - 1} & {0, len(away) - 1}:
                merged[start:stop] = True
                is_hidden = away[end] < curve.width and _parallel(curve, end, other, partners[end])
                if is_hidden and not _ends_there(other, curve.points[end], reach):
                    raise Unfair(f"{curve} ends on {other}, which goes on")
    if (curve.tangles() & ~merged).any():
        raise Unfair(f"{curve} cannot be followed: it meets a look-alike at a narrow angle, or two at once")


def _ends_there(curve: Curve, place: Floats, reach: Floats) -> bool:
    return bool(np.hypot(*((curve.points[[0, -1]] - place) / reach).T).min() < 0.5)


def _parallel(curve: Curve, here: int | Mask, other: Curve, there: int | Indices) -> Mask:
    return np.abs(sine(curve.directions[here], other.directions[there])) < CLEAR_SINE


def _check_bands(curve: Curve, same_colour: list[Curve], reach: Floats) -> None:
    """Lines that touch make one band. A reader who follows its middle must stay within half the tolerance."""
    across = sideways(curve.directions)
    offsets = np.full((len(same_colour), len(curve.points)), np.nan)
    for row, other in zip(offsets, same_colour, strict=True):
        away, partners = map(np.asarray, other.tree.query(curve.points, distance_upper_bound=_BAND_PX))
        near = away < _BAND_PX
        aside = ((other.points[partners[near]] - curve.points[near]) * across[near]).sum(axis=1)
        row[near] = np.where(_parallel(curve, near, other, partners[near]), aside, np.nan)
    middles = (_edge(offsets, curve.width) - _edge(-offsets, curve.width)) / 2
    if (np.abs(middles) / np.hypot(*(across * reach).T)).max() > 0.5:
        raise Unfair(f"{curve} merges into a band whose middle is over half the tolerance away")


def _edge(offsets: Floats, width: float) -> Floats:
    """For each point, how far to one side the lines go on touching one another."""
    edge = np.zeros(offsets.shape[1])
    for row in np.sort(offsets, axis=0):
        edge = np.where((row > edge) & (row - edge <= width), row, edge)
    return edge


def _check_tips(curve: Curve, others: list[Curve]) -> None:
    """A narrow peak that ends under another line would seem to go on along it."""
    middle = curve.points[_TIP_PX:-_TIP_PX]
    arriving = unit(middle - curve.points[: -2 * _TIP_PX])
    leaving = unit(curve.points[2 * _TIP_PX :] - middle)
    tips = middle[(arriving * leaving).sum(axis=1) < -0.5]
    if len(tips) and distances(tips, joined([one.points for one in others])).min() < curve.width:
        raise Unfair(f"the tip of a peak of {curve} touches another curve")
