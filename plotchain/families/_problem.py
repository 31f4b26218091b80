"""What a family in v1's style hands over, under the name that added families import."""

from plotchain.suites.v1.problem import Field, Problem, derived, read_x, read_y

__all__ = ["Field", "Problem", "derived", "read_x", "read_y"]
