"""A report as one flat table, for pandas and spreadsheets."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from plotchain._util.csv_files import write_csv
from plotchain.reporting.schema import Report

_COLUMNS = (
    "id family difficulty level look status item_passed field checkpoint truth answer allowed_low allowed_high "
    "passed error cause mistake derived wrong_reads problem model take"
)


def write_fields_csv(report: Report, out: Path) -> None:
    """One row per field of each item. An item without a reply has no fields in a report, and gets one row."""
    columns = _COLUMNS.split()
    rows = (row | {"model": report["model"], "take": report["take"]} for item in report["items"] for row in _rows(item))
    # Older reports lack some of the keys.
    write_csv(out, _COLUMNS, ([row.get(column) for column in columns] for row in rows))


def _rows(item: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    shared = {**item, "item_passed": item["passed"]}
    for name, field in item["fields"].items():
        low, high = field["allowed"] or (None, None)
        yield {**shared, **field, "field": name, "allowed_low": low, "allowed_high": high}
    if not item["fields"]:
        yield shared
