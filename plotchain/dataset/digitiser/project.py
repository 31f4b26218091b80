"""The traced curves of a project, and the reason for each that cannot be used."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import describe, parse_object, read_bytes, to_number
from plotchain._util.text import printable, quoted
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.curves.axes import Axis, Point, Points
from plotchain.dataset.curves.calibration import Calibration
from plotchain.dataset.digitiser.archive import is_archive, read_archive
from plotchain.dataset.digitiser.scales import Scales, covering
from plotchain.dataset.image_formats import is_pdf

# WebPlotDigitizer draws a PDF at this scale, and measures in the pixels of that drawing.
PIXELS_PER_POINT = 3
SUFFIXES = (".tar", ".json")

Part = Mapping[str, Any]


class ProjectPicture(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True)
class ProjectCurve:
    """A dataset of a project. Its axes cover their calibration points and all that was traced on them."""

    name: str
    axes_name: str
    points: Points
    x_axis: Axis
    y_axis: Axis
    calibration: Calibration
    picture: ProjectPicture | None
    page: int | None
    is_marks: bool  # found by the application's detector of marks
    note: str | None


class Skipped(NamedTuple):
    name: str
    reason: str


class Project(NamedTuple):
    traces: list[ProjectCurve]
    skipped: list[Skipped]


def read_project(path: Path) -> Project:
    content = read_bytes(path)
    try:
        if is_archive(content) or path.suffix.lower() != ".json":
            archive = read_archive(content)
            pictures = [ProjectPicture(name, found) if found else None for name, found in archive.pictures]
            return _project(_parsed(archive.project), pictures)
        return _project(_parsed(content), [])
    except ValueError as error:
        line = f":{error.lineno}" if isinstance(error, json.JSONDecodeError) and not is_archive(content) else ""
        raise PlotChainError(printable(f"{path}{line}: {describe(error)}")) from None


def traced_size(picture: bytes, page: int | None) -> tuple[float, float]:
    """The size of a picture or a page in the application's pixels. Raises a ValueError if it cannot be opened."""
    if not is_pdf(picture):
        return upright_size(picture)
    from plotchain.dataset import pdf_pages

    width, height = pdf_pages.page_size(picture, page)
    return width * PIXELS_PER_POINT, height * PIXELS_PER_POINT


def _parsed(content: bytes) -> Part:
    try:
        return parse_object(content.decode(json.detect_encoding(content)))
    except UnicodeDecodeError:
        return parse_object(content.decode("latin-1"))


def _project(stored: Part, pictures: list[ProjectPicture | None]) -> Project:
    all_axes, datasets = _axes_and_datasets(stored)
    skipped = []
    # By the position of their axes. Each has its own position, its dataset and its points.
    members: dict[int, list[tuple[int, Part, Points]]] = {}
    for position, dataset in enumerate(datasets):
        try:
            own_axes = _position_of_axes(dataset, all_axes)
            points = tuple(_points(dataset, Scales.of(all_axes[own_axes])))
            if not points:
                raise ValueError("it has no points")
            members.setdefault(own_axes, []).append((position, dataset, points))
        except ValueError as error:
            skipped.append(Skipped(_name(dataset), str(error)))
    traces = {}
    for own_axes, group in members.items():
        axes = all_axes[own_axes]
        scales = Scales.of(axes)
        x_axis = covering(scales.x, [x for _, _, points in group for x, _ in points])
        y_axis = covering(scales.y, [y for _, _, points in group for _, y in points])
        for position, dataset, points in group:
            picture = _picture(dataset.get("file", axes.get("file", 0)), pictures)
            page = to_number(dataset.get("page", axes.get("page")))
            traces[position] = ProjectCurve(
                name=_name(dataset),
                axes_name=_name(axes),
                points=points,
                x_axis=x_axis,
                y_axis=y_axis,
                calibration=scales.calibration,
                picture=picture,
                page=int(page or 1) if picture is None or is_pdf(picture.content) else None,
                is_marks="moment" in str(dataset.get("metadataKeys")),
                note=_note(dataset, scales),
            )
    return Project([traces[position] for position in sorted(traces)], skipped)


def _axes_and_datasets(stored: Part) -> tuple[list[Part], list[Part]]:
    """Version 3 has one set of axes, and other names for everything."""
    old = stored.get("wpd")
    if isinstance(old, dict):
        options = old.get("axesParameters") if isinstance(old.get("axesParameters"), dict) else {}
        axes = {
            **(options or {}),
            "name": "XY",
            "type": old.get("axesType"),
            "calibrationPoints": old.get("calibration"),
        }
        datasets = [{**dataset, "axesName": "XY"} for dataset in _parts(old.get("dataSeries"))]
        return [axes] if old.get("axesType") else [], list(datasets)
    if "datasetColl" not in stored:
        raise ValueError("is not a WebPlotDigitizer project: it has no datasetColl")
    return _parts(stored.get("axesColl")), _parts(stored["datasetColl"])


def _parts(listed: object) -> list[Part]:
    return [part for part in listed if isinstance(part, dict)] if isinstance(listed, list) else []


def _name(part: Part) -> str:
    return str(part.get("name", "")).strip()


def _position_of_axes(dataset: Part, all_axes: list[Part]) -> int:
    """Axes on different pages may share a name."""
    named = [position for position, axes in enumerate(all_axes) if axes.get("name") == dataset.get("axesName")]
    if not named:
        raise ValueError("it is linked to no axes")
    beside = (at for at in named if all(all_axes[at].get(key) == dataset.get(key) for key in ("file", "page")))
    return next(beside, named[0])


def _points(dataset: Part, scales: Scales) -> Iterator[Point]:
    """Of grouped points only the first group, since the others are such things as the ends of error bars."""
    for point in _parts(dataset.get("data")):
        if point.get("group"):
            continue
        value = point.get("value")
        x, y = map(to_number, value) if isinstance(value, list) and len(value) == 2 else (None, None)
        if x is not None and y is not None and not scales.misread:
            yield x, y
            continue
        across = to_number(point.get("x"))
        down = to_number(point.get("y"))
        if across is None or down is None:
            raise ValueError("it has a point without a place")
        yield scales.value_at(complex(across, down))


def _picture(file: object, pictures: list[ProjectPicture | None]) -> ProjectPicture | None:
    for position, picture in enumerate(pictures):
        if picture and file in (position, picture.name):
            return picture
    return None


def _note(dataset: Part, scales: Scales) -> str | None:
    if scales.misread:
        return (
            f"its axes are calibrated with {quoted(scales.misread)}, which WebPlotDigitizer reads only up to the "
            "comma, so its values were worked out anew from its pixels"
        )
    if any(point.get("group") for point in _parts(dataset.get("data"))):
        return "its points are in groups, and only the first group was taken"
    return None
