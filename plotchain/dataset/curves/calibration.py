"""Three points whose values and places in a picture are both known. They fix where every other value lies."""

from dataclasses import dataclass

from plotchain.dataset.curves.axes import Axis, Frame, Point, Points, cross

_LEAST_AREA = 1e-9


@dataclass(frozen=True, slots=True)
class Calibration:
    """The places are measured from the picture's top left, in pixels or as fractions."""

    values: Points
    places: Points
    in_pixels: bool

    def as_fractions(self, width: float, height: float) -> "Calibration | None":
        """None if the places do not lie in a picture of this size, which then is not the one that was traced."""
        if not self.in_pixels:
            return self
        places = tuple((across / width, down / height) for across, down in self.places)
        is_inside = all(-0.05 <= fraction <= 1.05 for place in places for fraction in place)
        return Calibration(self.values, places, in_pixels=False) if is_inside else None

    def frame(self, x_axis: Axis, y_axis: Axis) -> Frame:
        """Raises a ValueError with the rest of a sentence about the calibration."""
        if not all(x_axis.has(x) and y_axis.has(y) for x, y in self.values):
            raise ValueError("has a value that the logarithmic axis does not have")
        first, second, third = (complex(x_axis.share(x), y_axis.share(y)) for x, y in self.values)
        area = cross(second - first, third - first)
        if abs(area) < _LEAST_AREA:
            raise ValueError("has its three points on one line; take two on one axis and one on the other")
        start, one, other = (complex(*place) for place in self.places)

        def place_of(corner: complex) -> Point:
            towards_second = cross(corner - first, third - first) / area
            towards_third = cross(second - first, corner - first) / area
            place = start + towards_second * (one - start) + towards_third * (other - start)
            return place.real, place.imag

        return Frame(place_of(0), place_of(1), place_of(1j))
