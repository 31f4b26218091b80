"""What a family hands over: a question, its fields, and how to draw the plot that answers it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.v1.drawing import Axis, Canvas, Point

STRICT_SHARE = 0.6


@dataclass(frozen=True)
class Field:
    """A number that is asked for. Its name starts with `cp_` if it is a checkpoint.

    It is either read, by applying `measure` to `points` of the plot, or derived from other fields by `derivation`.
    From these the shared tests tell whether it is in the picture, and how many pixels its tolerance spans.
    """

    name: str
    unit: str
    definition: str
    truth: float
    tolerance: Tolerance
    points: tuple[Point, ...] = ()
    measure: Callable[..., float] | None = None
    derivation: str | None = None
    on_curve: bool = True  # false where the points lie on a construction, such as an asymptote

    @property
    def is_checkpoint(self) -> bool:
        return self.name.startswith("cp_")

    @property
    def tolerances(self) -> dict[str, Tolerance]:
        return {"plotread": self.tolerance, "strict": self.tolerance.scaled(STRICT_SHARE)}


@dataclass(frozen=True)
class Problem:
    title: str
    question: str
    params: Mapping[str, float | str]
    x: Axis
    y: Axis
    fields: Sequence[Field]
    draw: Callable[[Canvas], None]


def read_x(name: str, definition: str, point: Point, axis: Axis, relative: float, of_span: float = 0.01) -> Field:
    """A read off the horizontal axis, good to a share of its value or of the axis, whichever is more."""
    return _read(name, definition, point, axis, relative, of_span, lambda read: read.x)


def read_y(name: str, definition: str, point: Point, axis: Axis, relative: float, of_span: float = 0.015) -> Field:
    """A read off the vertical axis, which is the shorter one."""
    return _read(name, definition, point, axis, relative, of_span, lambda read: read.y)


def derived(name: str, unit: str, definition: str, truth: float, tolerance: Tolerance, formula: str) -> Field:
    return Field(name, unit, definition, truth, tolerance, derivation=formula)


def _read(
    name: str,
    definition: str,
    point: Point,
    axis: Axis,
    relative: float,
    of_span: float,
    coordinate: Callable[[Point], float],
) -> Field:
    # On a log axis a share of the value already is a fixed number of pixels.
    absolute = of_span * axis.span if axis.scale == "linear" else 0.0
    unit = "mm/mm" if axis.unit == "%" else axis.unit
    return Field(name, unit, definition, float(coordinate(point)), Tolerance(absolute, relative), (point,), coordinate)
