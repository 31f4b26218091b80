"""A table that a page, Markdown and the terminal can each show."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlencode

from plotchain._util.text import printable
from plotchain.reporting.render import wording
from plotchain.reporting.schema import Count, ErrorSizes, Rate

# The filters that select some items on a page.
View = Mapping[str, str]

ERROR_HEADER = ["Median error", "90th percentile", "Bias"]
ERROR_NOTE = (
    "The median, the 90th percentile and the bias are multiples of the tolerance: 0 is exact, and over 1 fails. "
    "A positive bias means that answers are too high."
)
_LEVEL = re.compile(r"level([0-9]{1,9})")


class TableCell(NamedTuple):
    text: str
    view: View | None = None
    style: str = ""
    note: str = ""

    def __str__(self) -> str:
        return f"{self.text} ({self.note})" if self.note else self.text


class Table(NamedTuple):
    """The first column names a row. If one column decides, it is the second, and a narrow page keeps both in view."""

    name: str
    title: str
    note: str
    header: list[str]
    rows: list[list[TableCell]]
    style: str = "decided"
    page_hint: str = ""  # about links and colours, which Markdown lacks


def address(view: View) -> str:
    return "#" + urlencode({name: printable(value) for name, value in view.items()})


def rate_cell(rate: Rate | None, view: View) -> TableCell:
    if rate is None or rate["rate"] is None:
        return TableCell("")
    return TableCell(wording.fraction(rate), view, f"heat{min(4, int(rate['rate'] * 5))}")


def count_cell(number: Count, view: View) -> TableCell:
    return TableCell(wording.count(number), view) if number else TableCell("0", style="zero")


def error_cells(sizes: ErrorSizes, view: View) -> list[TableCell]:
    by_error = {**view, "sort": "error"} if sizes["fields"] else None
    median, p90 = (
        TableCell(wording.error_size(size), by_error) for size in (sizes["median_error"], sizes["p90_error"])
    )
    return [median, p90, TableCell(wording.bias(sizes["bias"]))]


def difficulty_view(difficulty: str) -> dict[str, str]:
    """A difficulty such as `level3` is a level, and is filtered as one."""
    level = _LEVEL.fullmatch(difficulty)
    return {"level": level[1]} if level else {"difficulty": difficulty}


def difficulty_kind(difficulties: Iterable[str]) -> str:
    return "level" if all(map(_LEVEL.fullmatch, difficulties)) else "difficulty"


def group_name(difficulty: str) -> str:
    level = _LEVEL.fullmatch(difficulty)
    return f"level {level[1]}" if level else difficulty


def settings_table(names: Sequence[str], runs: Sequence[tuple[str, Mapping[str, Any] | None]]) -> Table:
    """The text of these settings in each run, given by its name and settings."""
    rows = [
        [TableCell(wording.options_named([name])), *(_setting_cell((settings or {}).get(name)) for _, settings in runs)]
        for name in names
    ]
    title = "How the runs differ" if runs[1:] else "Sent with"
    return Table("settings", title, "", ["Setting", *(run for run, _ in runs)], rows, "prose")


def _setting_cell(value: object) -> TableCell:
    if value is None:
        return TableCell("not set", style="zero")
    if isinstance(value, dict) and value.keys() == {"file", "sha256"}:
        return TableCell(f"{value['file'] or 'a text'}, digest {value['sha256']}")
    return TableCell(value if isinstance(value, str) else json.dumps(value, default=str))
