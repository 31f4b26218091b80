"""Writes WebPlotDigitizer projects as a table with one row for each curve, which lacks only its questions."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from plotchain._util.csv_files import write_csv
from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, printable, quoted
from plotchain._util.writing import staged_directory
from plotchain.dataset.curve_lines import check_points
from plotchain.dataset.curves.axes import Shape
from plotchain.dataset.curves.calibration import Calibration
from plotchain.dataset.curves.shapes import likely_shape
from plotchain.dataset.digitiser.project import ProjectCurve, ProjectPicture, read_project, traced_size
from plotchain.dataset.image_formats import format_of, is_pdf
from plotchain.dataset.tables.curve_cells import USUAL_TOLERANCE, written_axis, written_calibration

TABLE = "plots.csv"
_COLUMNS = (
    "id image traced_as question x_unit unit x_axis y_axis shape tolerance curve field family page crop calibration"
)
_DEFAULT_NAME = re.compile(r"(default )?dataset( \d+)?", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".txt")
_LONGEST_NAME = 60
_SHAPE_WORDS = {"path": "a path, such as a loop", "points": "scattered marks"}


@dataclass
class Imported:
    rows: list[dict[str, object]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # what was skipped, guessed or mended

    @property
    def lacks_pictures(self) -> bool:
        return not all(row["image"] for row in self.rows)


def import_projects(projects: Sequence[Path], out: Path) -> Imported:
    """`out` must be new or empty, since a table that is there may have been edited."""
    if (out / TABLE).exists():
        raise PlotChainError(f"{out / TABLE}: is there already, and may have been edited; choose a new folder")
    with staged_directory(out, marker=TABLE) as folder:
        writer = _Writer(folder)
        for project in projects:
            writer.add(project)
        imported = writer.imported
        if not imported.rows:
            raise PlotChainError("\n".join([*imported.notes, "there is no curve to import, so nothing was written"]))
        write_csv(folder / TABLE, _COLUMNS, ([row.get(name) for name in _COLUMNS.split()] for row in imported.rows))
    return imported


class _Writer:
    """No name in a project becomes part of a path as it is."""

    def __init__(self, folder: Path) -> None:
        self.imported = Imported()
        self._folder = folder
        self._pictures: dict[bytes, str] = {}
        self._taken: set[str] = set()

    def add(self, path: Path) -> None:
        if path.suffix.lower() in _TABLE_SUFFIXES:
            advice = "import the project's .tar, or name this file in the column `curve` of a table"
            raise PlotChainError(printable(f"{path}: holds points, but no picture and no axes; {advice}"))
        project = read_project(path)
        for skipped in project.skipped:
            self._note(path, f"skipped {quoted(skipped.name)}: {skipped.reason}")
        for trace in project.traces:
            try:
                self._add_trace(path, trace)
            except ValueError as error:
                self._note(path, f"skipped {quoted(trace.name)}: {error}")
        if not project.traces and not project.skipped:
            self._note(path, "has no datasets")

    def _add_trace(self, path: Path, trace: ProjectCurve) -> None:
        shape: Shape = "points" if trace.is_marks else likely_shape(trace.points, trace.x_axis, trace.y_axis)
        try:
            check_points(trace.points, shape, trace.x_axis, trace.y_axis)
        except ValueError as error:
            raise ValueError(f"it {str(error).partition(';')[0]}") from None
        calibration = _calibration(trace)
        family = _slug(path.stem) or "project"
        name = "" if _DEFAULT_NAME.fullmatch(trace.name) else _slug(trace.name)
        item_id = self._unused(f"{family}-{_slug(trace.name) or 'curve'}")
        curve_file = f"curves/{item_id}.csv"
        self._write(curve_file, "".join(["x,y\n", *(f"{x!r},{y!r}\n" for x, y in trace.points)]).encode())
        row: dict[str, object] = {
            "id": item_id,
            "image": trace.picture and self._picture_file(trace.picture, family),
            "x_axis": written_axis(trace.x_axis),
            "y_axis": written_axis(trace.y_axis),
            "shape": shape,
            "tolerance": USUAL_TOLERANCE,
            "curve": curve_file,
            "field": name if name[:1].isalpha() and not name.startswith("cp_") else f"curve_{name}".rstrip("_"),
            "family": family,
            "page": trace.page if trace.picture or trace.page != 1 else None,
            "traced_as": f"{trace.name} (on the axes {trace.axes_name})",
            "calibration": calibration and written_calibration(calibration),
        }
        self.imported.rows.append(row)
        if shape != "line":
            points = counted(len(trace.points), "point")
            self._note(path, f"the {points} of {quoted(trace.name)} look like {_SHAPE_WORDS[shape]}; check its shape")
        if trace.note:
            self._note(path, f"{quoted(trace.name)}: {trace.note}")

    def _picture_file(self, picture: ProjectPicture, stem: str) -> str:
        """Named by its content, since the application saves PNG bytes under any suffix."""
        if picture.content not in self._pictures:
            kind = "pdf" if is_pdf(picture.content) else format_of(picture.content).lower().replace("jpeg", "jpg")
            self._pictures[picture.content] = f"pictures/{self._unused(stem)}.{kind}"
            self._write(self._pictures[picture.content], picture.content)
        return self._pictures[picture.content]

    def _unused(self, name: str) -> str:
        numbered = (name if number == 1 else f"{name}-{number}" for number in count(1))
        unused = next(candidate for candidate in numbered if candidate not in self._taken)
        self._taken.add(unused)
        return unused

    def _write(self, name: str, content: bytes) -> None:
        (self._folder / name).parent.mkdir(exist_ok=True)
        (self._folder / name).write_bytes(content)

    def _note(self, path: Path, note: str) -> None:
        self.imported.notes.append(printable(f"{path}: {note}"))


def _calibration(trace: ProjectCurve) -> Calibration | None:
    """In fractions, which still hold if the picture is replaced by a sharper one. Without a picture, in pixels."""
    if trace.picture is None:
        return trace.calibration
    try:
        return trace.calibration.as_fractions(*traced_size(trace.picture.content, trace.page))
    except ValueError as error:
        raise ValueError(f"its picture, {quoted(trace.picture.name)}, {error}") from None


def _slug(name: str) -> str:
    unaccented = "".join(sign for sign in unicodedata.normalize("NFKD", name) if not unicodedata.combining(sign))
    signed = re.sub(r"(?<![\w.])[-−](?=\d)", " minus ", unaccented)  # -40 °C is another curve than 40 °C.
    return re.sub(r"[^a-z0-9]+", "_", signed.lower())[:_LONGEST_NAME].strip("_")
