"""What a family in v1's style draws with, under the name that such families import."""

from plotchain.suites.v1.drawing import Axis, Canvas, Floats, Point

__all__ = ["Axis", "Canvas", "Floats", "Point"]
