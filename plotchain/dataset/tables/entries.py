"""Writes the rows of one item as the entry that a line of plotchain.jsonl would hold.

Ids pair a run with its baseline, and prompts find paid replies. So neither depends on the order of the rows or on
other items, and the way that they are made must not change.
"""

import json
import posixpath
import re
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from plotchain._util.text import quoted, sha256
from plotchain.dataset.boxes import WHOLE
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.fields.number import NumberField, full_turn
from plotchain.dataset.prompt import build_prompt
from plotchain.dataset.tables.curves import RowCurve
from plotchain.dataset.tables.numbers import Notation, unit_after_number
from plotchain.dataset.tables.pictures import image_of, picture_of, shared
from plotchain.dataset.tables.rows import Row

_NULL_RULE = "If the plot does not show a value, answer null for it."
_SEVERAL_QUESTIONS = "Answer each question in the field named before it."
_PASTED_PICTURE = (
    "the image is missing: a picture inside the workbook is not read; save it as a file, and write its name here"
)
_NO_PERIOD = re.compile(r"[-–—]+|n/?a|none|no", re.IGNORECASE)
_USUAL_PERIODS = (24, 180, 360)
_OWN_COLUMN = "if the column is one of your own, rename it"


def item_id(row: Row) -> str:
    if given := row.text("id"):
        return given
    image = image_of(row)
    stem = posixpath.splitext(posixpath.basename(image))[0]
    asked: list[object] = [image, row.text("question"), row.text("field"), _unit(row)]
    picture = picture_of([row])
    if picture.page or picture.crop != WHOLE:
        asked += [picture.page, picture.crop]
    return f"{stem[:100]}-{sha256(json.dumps(asked))[:8]}"


def build_entry(
    rows: Sequence[Row], fields: dict[str, Row], curves: Mapping[Row, RowCurve], notation: Notation
) -> dict[str, Any]:
    """Problems are noted on the rows."""
    truths: dict[str, object] = {}
    tolerances = {}
    for name, row in fields.items():
        curve = curves.get(row)
        truths[name], tolerances[name] = (curve.points, [0, curve.tolerance]) if curve else _answer(row, notation)
    names = sorted(fields)
    curve_fields = {name: row for name, row in fields.items() if row in curves}
    units = {name: unit for name in names if (unit := _unit(fields[name]))}
    question = rows[0].text("question")
    if names[1:]:
        question = "\n".join([_SEVERAL_QUESTIONS, *(f"- {name}: {fields[name].text('question')}" for name in names)])
    definitions = {name: f"in {units[name]}" if name in units else "" for name in names}
    definitions |= {name: curves[row].definition(row) for name, row in curve_fields.items()}
    kinds: dict[str, type[Field]] = {name: CurveField if name in curve_fields else NumberField for name in names}
    picture = picture_of(rows)
    if picture.image is None and rows[0].sheet.has_pictures:
        rows[0].complain("image", _PASTED_PICTURE)
    return {
        "id": item_id(rows[0]),
        "image_path": picture.image,
        "page": picture.page,
        "crop": picture.crop,
        "dpi": picture.dpi,
        "type": shared(rows, "family"),
        "difficulty": shared(rows, "difficulty"),
        "question": question,
        "prompt": build_prompt(f"{question}\n\n{_NULL_RULE}", definitions, kinds),
        "ground_truth": truths,
        "tolerances": {"plotread": tolerances},
        "units": units,
        "curves": {name: curves[row].description(row) for name, row in curve_fields.items()},
        "other_curves": {name: points for curve in curves.values() for name, points in curve.others.items()},
        "plot_params": _own_cells(rows),
        "period": {
            name: _period(name, row, notation)
            for name, row in fields.items()
            if row.cell("period") and not row.is_curve
        },
    }


def rows_by_field(rows: Sequence[Row]) -> dict[str, Row]:
    given = {row.text("field") for row in rows}
    defaults = (name for number in count(1) if (name := f"value_{number}") not in given)
    unnamed = sorted({_asked(row) for row in rows if not row.text("field")})
    names = {asked: next(defaults) if rows[1:] else "value" for asked in unnamed}
    fields: dict[str, Row] = {}
    for row in rows:
        if not row.text("question"):
            row.complain("question", "the question is empty")
        name = row.text("field") or names[_asked(row)]
        if (first := fields.setdefault(name, row)) is not row:
            column = "field" if row.text("field") else "question"
            row.complain(column, f"this item has the same {column} in {first.address(column)}; change or remove one")
    return fields


def _unit(row: Row) -> str:
    return row.text("unit") or unit_after_number(row.text("value"))


def _answer(row: Row, notation: Notation) -> tuple[float | None, list[float]]:
    """Zeros stand in for what cannot be read, so that the item's other checks still run."""
    unit = _unit(row)
    truth: float | None = 0.0
    if unit != "1" and re.fullmatch(r"±?[\d.,]+%?", unit):
        row.complain("unit", f"the unit {quoted(unit)} is a number; have the row's cells shifted?")
    try:
        truth = notation.value(row.cell("value"), unit)
    except ValueError as error:
        row.complain("value", f"the value {error}")
        if not row.cell("tolerance"):  # It needs none if the cure is `not shown`.
            return truth, [0, 0]
    try:
        if truth is not None:
            return truth, notation.tolerance(row.cell("tolerance"), unit, row.cell("value"))
    except ValueError as error:
        row.complain("tolerance", f"the tolerance {error}")
    return truth, [0, 0]


def _period(name: str, row: Row, notation: Notation) -> float | None:
    """The row's period. Users also keep a signal's period, or a date, in a column of that name."""
    if _NO_PERIOD.fullmatch(row.text("period")):
        return None
    unit = _unit(row)
    is_angle = full_turn(name, unit) is not None
    try:
        period = notation.period(row.cell("period"), unit)
    except ValueError as error:
        if is_angle:
            row.complain("period", f"the period {error}")
        else:
            row.notify("period", f"the value does not wrap, since the period {error}, or {_OWN_COLUMN}")
        return None
    if period <= 0:
        row.complain("period", "the period must be above 0; leave it empty if the value does not wrap")
        return None
    if not is_angle and period not in _USUAL_PERIODS:
        row.notify("period", f"an answer that is off by a multiple of {period:g} passes; {_OWN_COLUMN}")
    return period


def _own_cells(rows: Sequence[Row]) -> dict[str, str]:
    """What stands in the user's own columns, by heading. Where the rows of an item differ, all their texts are kept."""
    texts: dict[str, list[str]] = {}
    for row in rows:
        for column, cell in row.sheet.rows[row.number].items():
            if cell.text and column in row.own_headings:
                texts.setdefault(row.own_headings[column], []).append(cell.text)
    return {heading: "; ".join(dict.fromkeys(found)) for heading, found in texts.items()}


def _asked(row: Row) -> tuple[str, str]:
    return row.text("question"), _unit(row)
