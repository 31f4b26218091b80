"""Reads the rows of a table that ask for a curve, and the files that they name. Problems are noted on the rows."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.reading import to_number
from plotchain._util.text import quoted
from plotchain.dataset import images
from plotchain.dataset.boxes import WHOLE
from plotchain.dataset.curve_lines import BadPoint, check_points
from plotchain.dataset.curves.axes import Axis, Frame, Point, Points, Shape
from plotchain.dataset.curves.calibration import Calibration
from plotchain.dataset.curves.shapes import likely_shape
from plotchain.dataset.digitiser.project import SUFFIXES, ProjectCurve, read_project, traced_size
from plotchain.dataset.fields.curve import curve_definition
from plotchain.dataset.folder import DatasetFolder
from plotchain.dataset.tables import curve_cells
from plotchain.dataset.tables.curve_files import CurveFile, position_of
from plotchain.dataset.tables.header import OF_A_CURVE
from plotchain.dataset.tables.numbers import NOT_SHOWN, Notation
from plotchain.dataset.tables.pictures import RowPicture
from plotchain.dataset.tables.rows import Row

_ANY_AXIS = Axis(0, 1)
_NOTICEABLY_OUTSIDE = 0.02
_SHAPE_WORDS = {"path": "a path that turns back, such as a loop", "points": "scattered marks"}


@dataclass
class RowCurve:
    """What a row says about its curve. If it has a problem, the curve counts as absent, so other checks still run."""

    points: Points | None = None
    shape: Shape = "line"
    x_axis: Axis = _ANY_AXIS
    y_axis: Axis = _ANY_AXIS
    tolerance: float = 0.0
    calibration: Calibration | None = None
    frame: Frame | None = None
    trace: ProjectCurve | None = None
    place: str = ""  # the file, for messages
    lines: list[int] = field(default_factory=list)
    others: dict[str, Points] = field(default_factory=dict)

    def definition(self, row: Row) -> str:
        return curve_definition(self.shape, row.text("x_unit"), row.text("unit"))

    def description(self, row: Row) -> dict[str, Any]:
        """The curve's entry under `curves` in a line of plotchain.jsonl."""
        axes = {"x_axis": self.x_axis.stored(), "y_axis": self.y_axis.stored()}
        return axes | {"shape": self.shape, "x_unit": row.text("x_unit"), "frame": self.frame and self.frame._asdict()}


class CurveRows:
    """Each file is read once, however many rows name it."""

    def __init__(self, folder: DatasetFolder, notation: Notation) -> None:
        self._folder = folder
        self._notation = notation
        self._project = cache(read_project)
        self._file = cache(CurveFile)
        self._size: Callable[[str, int], tuple[float, float]] = cache(self._traced_size)
        self._on_the_same_axes: dict[object, dict[str, Points]] = {}

    def of_item(self, rows: Sequence[Row], picture: RowPicture) -> dict[Row, RowCurve]:
        return {row: self._read(row, picture) for row in rows if row.is_curve}

    def _read(self, row: Row, picture: RowPicture) -> RowCurve:
        curve = RowCurve()
        with _noting(row, "shape"):
            curve.shape = curve_cells.read_shape(row.text("shape") or "line")
        if NOT_SHOWN.fullmatch(row.text("curve")):
            return curve
        with _noting(row, "tolerance"):
            curve.tolerance = curve_cells.read_share(row.cell("tolerance"), self._notation)
        with _noting(row, "curve"):
            self._read_points(row, curve)
        if curve.points is not None:
            self._read_axes(row, curve)
        if not _has_bad_curve(row) and curve.points is not None:
            _check(row, curve, curve.points)
            with _noting(row, "calibration"):
                curve.frame = self._frame(row, curve, picture)
        if _has_bad_curve(row):
            return RowCurve(shape=curve.shape)
        shared = self._on_the_same_axes.setdefault((picture, curve.x_axis, curve.y_axis), {})
        shared |= curve.others | {curve.trace.name if curve.trace else row.text("curve"): curve.points or ()}
        curve.others = shared
        return curve

    def _frame(self, row: Row, curve: RowCurve, picture: RowPicture) -> Frame | None:
        calibration = self._in_fractions(curve, picture.image or "", int(to_number(picture.page) or 1))
        if calibration is None:
            return None
        whole = calibration.frame(curve.x_axis, curve.y_axis)
        frame = Frame(*(picture.crop.share_of(*corner) for corner in (whole.origin, whole.x_end, whole.y_end)))
        places = (frame.place(curve.x_axis.share(x), curve.y_axis.share(y)) for x, y in curve.points or ())
        if not _are_inside(places):
            problem = "part of the curve lies outside the picture that a model sees"
            if picture.crop == WHOLE:
                row.notify("curve", problem)
            else:
                row.complain("crop", f"{problem}; widen the crop")
        return frame

    def _read_points(self, row: Row, curve: RowCurve) -> None:
        path, name = self._locate(row.text("curve"))
        curve.place = str(path.relative_to(self._folder.real_path))
        try:
            if path.suffix.lower() in SUFFIXES:
                self._take_trace(row, curve, path, name)
            else:
                listed = self._file(path).points(name, row.text("x_unit"), row.text("unit"))
                curve.points = listed.points
                curve.lines = listed.rows
        except PlotChainError as error:
            raise ValueError(f"cannot be read: {str(error).replace(str(path), curve.place, 1)}") from None

    def _locate(self, written: str) -> tuple[Path, str | None]:
        """Both a file's name and a curve's may hold a # of their own."""
        if not written:
            raise ValueError("is empty; name a file of x, y rows, or write `not shown`")
        splits = [(written[:at], written[at + 1 :].strip()) for at, sign in enumerate(written[:1000]) if sign == "#"]
        for file, name in splits:
            with suppress(ValueError):
                return self._folder.locate(file), name
        try:
            return self._folder.locate(written), None
        except ValueError as error:
            raise ValueError(f"file {quoted(splits[0][0] if splits else written)} {error}") from None

    def _take_trace(self, row: Row, curve: RowCurve, path: Path, name: str | None) -> None:
        traces, skipped = self._project(path)
        for unusable in skipped:
            if unusable.name == name or (name is None and not traces):
                raise ValueError(f"{quoted(unusable.name)} cannot be used: {unusable.reason}")
        trace = traces[position_of(name, [trace.name for trace in traces], path)]
        curve.trace = trace
        curve.points = trace.points
        curve.calibration = trace.calibration
        curve.others = {other.name: other.points for other in traces if other.calibration == trace.calibration}
        if trace.note:
            row.notify("curve", f"{quoted(trace.name)}: {trace.note}")

    def _read_axes(self, row: Row, curve: RowCurve) -> None:
        trace = curve.trace
        curve.x_axis = self._axis(row, "x_axis", row.text("x_unit"), trace.x_axis if trace else None)
        curve.y_axis = self._axis(row, "y_axis", row.text("unit"), trace.y_axis if trace else None)
        if row.text("calibration"):
            with _noting(row, "calibration"):
                curve.calibration = curve_cells.read_calibration(row.text("calibration"))

    def _axis(self, row: Row, column: str, unit: str, traced: Axis | None) -> Axis:
        with _noting(row, column):
            if not row.text(column):
                if traced is None:
                    raise ValueError("is missing; give the ends of the axis, like `0 to 100` or `0.1 to 1000 log`")
                return traced
            axis = curve_cells.read_axis(row.cell(column), unit, self._notation)
            if traced and traced.log != axis.log:
                raise ValueError(f"is {'' if traced.log else 'not '}logarithmic in the project; make the two agree")
            return axis
        return _ANY_AXIS

    def _in_fractions(self, curve: RowCurve, image: str, page: int) -> Calibration | None:
        """None unless the row's picture can be the one that was traced. Its own problems are reported elsewhere."""
        if curve.calibration is None or not curve.calibration.in_pixels:
            return curve.calibration
        try:
            size = self._size(image, page)
            own = (
                traced_size(curve.trace.picture.content, curve.trace.page)
                if curve.trace and curve.trace.picture
                else size
            )
        except ValueError:
            return None
        is_same_shape = math.isclose(own[0] / own[1], size[0] / size[1], rel_tol=0.005)
        return curve.calibration.as_fractions(*own) if is_same_shape else None

    def _traced_size(self, image: str, page: int) -> tuple[float, float]:
        return traced_size(images.read_within(self._folder.locate(image), limits.PDF_BYTES), page)


@contextmanager
def _noting(row: Row, column: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        row.complain(column, f"the {column} {error}")


def _has_bad_curve(row: Row) -> bool:
    return any(row.columns.get(name) in row.problems for name in (*OF_A_CURVE, "tolerance"))


def _check(row: Row, curve: RowCurve, points: Points) -> None:
    try:
        check_points(points, curve.shape, curve.x_axis, curve.y_axis)
    except ValueError as error:
        line = f":{curve.lines[error.position]}" if isinstance(error, BadPoint) and curve.lines else ""
        row.complain("curve", f"the curve at {curve.place}{line} {error}")
        return
    if not _are_inside((curve.x_axis.share(x), curve.y_axis.share(y)) for x, y in points):
        row.notify("curve", "the curve runs beyond the ends of its axes, where the picture may not show it")
    if not row.text("shape") and (likely := likely_shape(points, curve.x_axis, curve.y_axis)) != "line":
        advice = f"write {likely} in the column `shape`, or line if it is one"
        row.notify("curve", f"the curve is judged as a line, but looks like {_SHAPE_WORDS[likely]}; {advice}")


def _are_inside(places: Iterable[Point]) -> bool:
    return all(-_NOTICEABLY_OUTSIDE <= share <= 1 + _NOTICEABLY_OUTSIDE for place in places for share in place)
