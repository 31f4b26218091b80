"""What a family draws with: two axes and a canvas."""

from plotchain.drawing.axis import Axis, Floats, Point
from plotchain.drawing.canvas import Canvas

__all__ = ["Axis", "Canvas", "Floats", "Point"]
