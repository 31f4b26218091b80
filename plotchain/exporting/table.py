"""A report as one flat table, for pandas and spreadsheets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plotchain._util.csv_files import write_csv
from plotchain.dataset.item import Item
from plotchain.reporting.entries import attempts, brief
from plotchain.reporting.finding import FoundDataset
from plotchain.reporting.schema import Attempt, FieldEntry, ItemEntry, Report

_COLUMNS = (
    "id family difficulty level look status item_passed field checkpoint truth answer allowed_low allowed_high "
    "passed error cause mistake derived wrong_reads problem model take "
    "repeat unit question image recorded_at latency_s input_tokens output_tokens cost_usd "
    "distance typical_distance miss_x miss_y"
)
_KEYS_OF_AN_ITEM = ("id", "family", "difficulty", "level", "look")

Row = dict[str, Any]


def write_fields_csv(report: Report, found: FoundDataset, out: Path) -> None:
    """One row for each field of each repeat. The dataset adds what a report does not hold, if it was found."""
    columns = _COLUMNS.split()
    is_table = found.dataset is not None and found.dataset.table is not None
    own_columns = list(dict.fromkeys(name for item in found.items.values() for name in item.params)) if is_table else []
    headings = [f"own_{name}" if name in columns else name for name in own_columns]
    root = found.dataset.root.resolve() if found.dataset else Path()

    def cells() -> Iterator[list[object]]:
        for entry in report["items"]:
            item = found.items.get(entry["id"])
            own_cells = [item.params.get(name) if item else None for name in own_columns]
            for row in _rows(entry, item, root):
                row |= {"model": report["model"], "take": report["take"]}
                yield [*(row.get(column) for column in columns), *own_cells]

    write_csv(out, _COLUMNS, cells(), headings)


def _rows(entry: ItemEntry, item: Item | None, root: Path) -> Iterator[Row]:
    """A repeat without a reply has no fields in a report, and gets one row."""
    about_item: Row = {key: value for key, value in entry.items() if key in _KEYS_OF_AN_ITEM}
    if item:
        about_item |= {"question": item.question or item.prompt, "image": item.image.relative_to(root).as_posix()}
    for repeat, attempt in enumerate(attempts(entry), start=1):
        shared = about_item | _about_reply(attempt) | {"repeat": repeat}
        for name, field in attempt["fields"].items():
            low, high = field["allowed"] or (None, None)
            unit = item.units.get(name) if item else None
            row = {**shared, **field, "field": name, "unit": unit, "allowed_low": low, "allowed_high": high}
            yield row | _about_curve(field)
        if not attempt["fields"]:
            yield shared


def _about_curve(field: FieldEntry) -> Row:
    """A cell cannot hold a curve's points. The report has them."""
    row: Row = {"truth": brief(field["truth"]), "answer": brief(field["answer"])}
    if (curve := field.get("curve")) and curve["miss"]:
        row["distance"] = curve["distance"]
        row["typical_distance"] = curve["typical_distance"]
        row["miss_x"], row["miss_y"] = curve["miss"]["truth"]
    return row


def _about_reply(attempt: Attempt) -> Row:
    row: Row = {"status": attempt["status"], "item_passed": attempt["passed"], "problem": attempt["problem"]}
    if reply := attempt["reply"]:
        row |= {
            "recorded_at": reply["recorded_at"],
            "latency_s": reply["latency_s"],
            "input_tokens": reply["tokens"]["input"],
            "output_tokens": reply["tokens"]["output"],
            "cost_usd": reply["cost_usd"],
        }
    return row
