"""The text of the cells that describe a curve or a crop. A ValueError holds the rest of a sentence about the cell."""

import re

from plotchain._util.reading import DECIMAL
from plotchain._util.text import quoted
from plotchain.dataset.boxes import Box
from plotchain.dataset.curves.axes import Axis, Shape
from plotchain.dataset.curves.calibration import Calibration
from plotchain.dataset.tables.cells import Cell
from plotchain.dataset.tables.numbers import Notation

USUAL_TOLERANCE = "1%"

_SCALE = re.compile(r"[\s,;(]*+\b(?:(log)(?:arithmic|10)?|lin(?:ear)?)\b(?: scale)?[\s,;:)]*+", re.IGNORECASE)
_RANGE = re.compile(r"'?(?:from )?(.+?)(?: to |\.{2,3}|…| [-–—] |(?<=\d)[-–—](?=[\d.]))(.+)", re.IGNORECASE)
_SHAPES: dict[str, Shape] = {"line": "line", "path": "path", "points": "points"}
_PAIR = rf"\(\s*({DECIMAL})\s*,\s*({DECIMAL})\s*\)"
_KNOWN_POINT = re.compile(rf"\s*{_PAIR}\s*at\s*{_PAIR}\s*(px)?\s*")
_LONGEST_AXIS = 200


def ends_of(text: str) -> list[Cell]:
    """The two ends in an axis's cell, or none if it has no such form."""
    found = _RANGE.fullmatch(_SCALE.sub(" ", text[:_LONGEST_AXIS]).strip())
    return [Cell(end.strip()) for end in found.groups()] if found else []


def read_axis(cell: Cell, unit: str, notation: Notation) -> Axis:
    advice = "write it like `0 to 100` or `0.1 to 1000 log`"
    if cell.is_date or not (ends := ends_of(cell.text)):
        raise ValueError(f"{quoted(cell.text)} does not give two ends; {advice}")
    start, end = (notation.number(written, unit, advice) for written in ends)
    return Axis(start, end, log=any(_SCALE.findall(cell.text)))


def written_axis(axis: Axis) -> str:
    # A spreadsheet takes a cell that starts with a minus sign for a formula.
    return f"{'from ' if axis.start < 0 else ''}{axis.start:.12g} to {axis.end:.12g}{' log' if axis.log else ''}"


def read_shape(text: str) -> Shape:
    if text.lower() not in _SHAPES:
        raise ValueError(f"{quoted(text)} is unknown; write line, path (such as a loop) or points (marks)")
    return _SHAPES[text.lower()]


def read_share(cell: Cell, notation: Notation) -> float:
    """A curve's tolerance. A bare number could be meant in the unit of y, so it is refused."""
    text = re.sub(r"\s*of (the )?ax[ei]s$", "", cell.text or USUAL_TOLERANCE, flags=re.IGNORECASE)
    if not text.endswith("%"):
        raise ValueError(f"of a curve is a share of its axes; write it like 1%, not {quoted(cell.text)}")
    return notation.tolerance(Cell(text, is_number=cell.is_number), "", Cell())[1]


def read_crop(text: str) -> Box:
    """Commas part the edges, unless something else does: then they are decimal commas."""
    bare = re.sub(r"\s+%", "%", text.strip("()[]' "))
    edges = re.split(r"[,;]?\s+|;", bare)
    edges = [edge.replace(",", ".") for edge in edges] if len(edges) == 4 else re.split(r"\s*,\s*", bare)
    try:
        return Box.checked([f"{edge[:-1]}e-2" if edge.endswith("%") else edge for edge in edges])
    except ValueError as error:
        raise ValueError(f"{str(error).partition(', not ')[0]}; write it like `0.1 0.5 0.55 0.9`") from None


def read_calibration(text: str) -> Calibration:
    known = [found for part in text.split(";") if (found := _KNOWN_POINT.fullmatch(part))]
    if len(known) != 3 or text.count(";") != 2 or len({found[5] for found in known}) > 1:
        raise ValueError("must be three points, each like `(0, 100) at (0.12, 0.08)`, with semicolons between them")
    values = tuple((float(found[1]), float(found[2])) for found in known)
    places = tuple((float(found[3]), float(found[4])) for found in known)
    in_pixels = bool(known[0][5])
    if not in_pixels and not all(-1 <= fraction <= 2 for place in places for fraction in place):
        raise ValueError("must give its places as fractions of the picture, or have `px` after each")
    return Calibration(values, places, in_pixels)


def written_calibration(calibration: Calibration) -> str:
    unit = " px" if calibration.in_pixels else ""
    pairs = zip(calibration.values, calibration.places, strict=True)
    return "; ".join(f"({x:.12g}, {y:.12g}) at ({across:.5g}, {down:.5g}){unit}" for (x, y), (across, down) in pairs)
