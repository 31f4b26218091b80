"""Values that are read from a colour, against the colour bar in the same picture."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from plotchain.suites.engine.drawing.series import ColourField, Marks
from plotchain.suites.engine.drawing.sheet import COLOUR_STEPS
from plotchain.suites.engine.drawing.spacing import Region
from plotchain.suites.engine.geometry import (
    SLIP,
    Floats,
    Unfair,
    distances,
    inside,
    joined,
    lattice,
    ring,
    to_data,
    to_pixels,
)
from plotchain.suites.engine.reads.marks import position
from plotchain.suites.engine.reads.picture import Picture
from plotchain.suites.engine.reads.read import Read, Within, as_tolerance

# Of x, y and the value, at places a few pixels apart all over the field.
FieldStatistic = Callable[[Floats, Floats, Floats], float]

_FEWEST_STEPS = 4
_LEAST_COLOUR_CHANGE = 10  # in red, green and blue of 255 each


def colour_at(field: ColourField, where: tuple[float, float] | Marks, within: Within) -> Read:
    """The value at a place (x, y), or inside a mark of the shape "spot"."""
    return _Colour(field, where, within)


def area_over(field: ColourField, limit: float, within: Within, region: Region | None = None) -> Read:
    """The share of the field, or of a region of it, that is above `limit`, in percent."""

    def share(x: Floats, y: Floats, values: Floats) -> float:
        return 100 * float(np.mean((values[region(x, y)] if region else values) > limit))

    return field_statistic(field, share, within)


def field_statistic(field: ColourField, function: FieldStatistic, within: Within) -> Read:
    """Any figure of a whole field. The tolerance must exceed what a slip of two colour steps changes."""
    return _FieldStatistic(field, function, within)


def _step(field: ColourField) -> float:
    return float(np.ptp(field.image.get_clim())) / COLOUR_STEPS


def _against_bar(picture: Picture, field: ColourField, colours: Floats) -> Floats:
    values = np.linspace(*field.image.get_clim(), 2 * COLOUR_STEPS + 1)[2:-2]
    bar = picture.colours(field.on_bar(values)[:, None] + lattice([-4, 0, 4], [0])).mean(axis=1)
    mismatch, at = KDTree(bar).query(colours)
    if np.median(mismatch) > 25:
        raise Unfair("the colour is not on the colour bar")
    return np.asarray(values[at])


class _Colour(Read):
    def __init__(self, field: ColourField, where: tuple[float, float] | Marks, within: Within) -> None:
        self._field, self._spot = field, position(where, "x") if isinstance(where, Marks) else None
        self.series = (where,) if isinstance(where, Marks) else ()
        self._centre = where.points[0] if isinstance(where, Marks) else to_pixels(field.ax, *where)[0]
        self.place, self.truth = self._centre, float(field.at(self._centre[None])[0])
        self.tolerance = as_tolerance(within)
        self.resolution = _step(field) * max(_FEWEST_STEPS, SLIP * COLOUR_STEPS / field.bar.bbox.height)

    def check(self) -> None:
        super().check()
        field, truth = self._field, self.truth or 0.0
        if not inside(field.ax, self._centre[None], 2 * SLIP)[0]:
            raise Unfair("it lies on the frame")
        if np.abs(field.at(self._centre + ring(SLIP)) - truth).max() > self.margin / 2:
            raise Unfair("the colour changes too quickly around it")
        if distances(self._centre[None], field.panel.ink(but=self.series))[0] < SLIP + 2:
            raise Unfair("a series covers its colour")
        below, here, above = 255 * np.array(field.image.to_rgba(truth + self.margin * np.array([-1, 0, 1])))
        if min(np.linalg.norm(below - here), np.linalg.norm(above - here)) < _LEAST_COLOUR_CHANGE:
            raise Unfair("the colours a tolerance above and below it look the same")

    def reserved(self) -> Floats:
        return np.asarray(self._centre + np.vstack([ring(3, 8), ring(7)]))

    def scale(self) -> tuple[Floats, Floats]:
        values = np.linspace(*self._field.image.get_clim(), 9)
        return values, self._field.on_bar(values)

    def measure(self, picture: Picture) -> float:
        if self._spot:
            self._spot.measure(picture)
        colour = picture.colours(self._centre + ring(1.5, 8)).mean(axis=0, keepdims=True)
        return float(_against_bar(picture, self._field, colour)[0])


class _FieldStatistic(Read):
    def __init__(self, field: ColourField, function: FieldStatistic, within: Within) -> None:
        box = field.ax.bbox
        cells = [(np.arange(count) + 0.5) / count for count in (int(box.width / 4), int(box.height / 4))]
        self._field, self._points = field, box.min + lattice(*cells) * box.size
        x, y = to_data(field.ax, self._points)
        self._of: Callable[[Floats], float] = lambda values: float(function(x, y, values))
        values = field.at(self._points)
        self.truth, self.tolerance = self._of(values), as_tolerance(within)
        self.resolution = max(abs(self._of(values + steps * _step(field)) - self.truth) for steps in (-2, 2))

    def measure(self, picture: Picture) -> float:
        """What a label, a mark or the frame hides takes the value of the nearest place in view."""
        field, points = self._field, self._points
        seen = (distances(points, joined([field.panel.ink(), picture.covered]), 5) > 4) & inside(field.ax, points, 3)
        values = np.zeros(len(points))
        values[seen] = _against_bar(picture, field, picture.colours(points[seen]))
        values[~seen] = values[seen][KDTree(points[seen], balanced_tree=False).query(points[~seen])[1]]
        return self._of(values)
