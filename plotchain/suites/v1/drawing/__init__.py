"""What a family draws with: two axes and a canvas."""

from plotchain.suites.v1.drawing.axis import Axis, Floats, Point
from plotchain.suites.v1.drawing.canvas import Canvas

__all__ = ["Axis", "Canvas", "Floats", "Point"]
