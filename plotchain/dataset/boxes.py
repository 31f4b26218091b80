"""A rectangular part of a picture."""

from typing import NamedTuple

from plotchain._util.reading import to_number
from plotchain._util.text import quoted

_THINNEST = 1e-6


class Box(NamedTuple):
    """Its edges are fractions of the picture, from the top left."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def checked(cls, written: object) -> "Box":
        """Raises a ValueError with the rest of a sentence about the box."""
        edges = list(map(to_number, written)) if isinstance(written, list | tuple) else []
        fractions = [edge for edge in edges if edge is not None and 0 <= edge <= 1]
        if len(edges) != 4 or len(fractions) != 4:
            raise ValueError(f"must be left, top, right and bottom, as fractions from 0 to 1, not {quoted(written)}")
        box = cls(*(fraction + 0.0 for fraction in fractions))
        if min(box.width, box.height) < _THINNEST:
            raise ValueError("must have left less than right, and top less than bottom; the top left corner is 0, 0")
        return box

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def part(self, inner: "Box") -> "Box":
        """A part of this box, in fractions of the whole picture."""
        left, right = (self.left + edge * self.width for edge in (inner.left, inner.right))
        top, bottom = (self.top + edge * self.height for edge in (inner.top, inner.bottom))
        return Box(left, top, right, bottom)

    def share_of(self, across: float, down: float) -> tuple[float, float]:
        """A place in the whole picture, in fractions of this box."""
        return (across - self.left) / self.width, (down - self.top) / self.height

    def in_pixels(self, width: int, height: int) -> tuple[int, int, int, int]:
        """The nearest whole pixels, and at least one each way."""
        left = min(round(self.left * width), width - 1)
        top = min(round(self.top * height), height - 1)
        return left, top, max(round(self.right * width), left + 1), max(round(self.bottom * height), top + 1)


WHOLE = Box(0.0, 0.0, 1.0, 1.0)
