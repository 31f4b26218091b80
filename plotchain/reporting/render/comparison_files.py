"""Writes a comparison as a page, figures, JSON, CSV and Markdown."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from plotchain._util.csv_files import table_kind, write_csv
from plotchain._util.text import printable
from plotchain._util.writing import FileKind, check_replaceable, check_writable, remove_if_ours, replacing, write_text
from plotchain.dataset.item import Item
from plotchain.reporting.comparison import Comparison
from plotchain.reporting.render import charts, comparison_findings, comparison_tables, markdown, wording
from plotchain.reporting.render.comparison_csv import CSV_FILES
from plotchain.reporting.render.file_kinds import COMPARISON_FILE, COMPARISON_PAGE_FILE, COMPARISON_SUMMARY_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.opening import Opening
from plotchain.reporting.render.pictures import image_url
from plotchain.reporting.render.tables import Table
from plotchain.reporting.schema import Report

PAGE_NAME = "index.html"
_JSON_NAME = "compare.json"
_MARKDOWN_NAME = "compare.md"
_IDS_SHOWN = 30


def check_folder(out: Path, chart_names: Iterable[str] = ()) -> None:
    """Raises if a file of the comparison would replace one that is not PlotChain's own."""
    kinds = {_JSON_NAME: COMPARISON_FILE, _MARKDOWN_NAME: COMPARISON_SUMMARY_FILE, PAGE_NAME: COMPARISON_PAGE_FILE}
    kinds |= {table.name: table_kind(table.columns) for table in CSV_FILES}
    kinds |= {f"{name}.png": _chart_kind(out / PAGE_NAME) for name in chart_names}
    for name, kind in kinds.items():
        check_replaceable(out / name, kind)
    check_writable(out, "the comparison")


def write_comparison(
    comparison: Comparison,
    reports: Sequence[Report],
    items: Sequence[Mapping[str, Item]],
    out: Path,
    opening: Opening,
    *,
    is_choice: bool = False,
) -> None:
    """`reports` are in the order given, and `items` has those of each whose plots are at hand."""
    drawn = charts.draw_all(comparison["leaderboard"])
    shown = {name: png for name, png in drawn.items() if png}
    check_folder(out, shown)
    chart_file = _chart_kind(out / PAGE_NAME)

    ranking = comparison_tables.candidates(comparison) if is_choice else comparison_tables.leaderboard(comparison)

    write_text(out / _JSON_NAME, COMPARISON_FILE, json.dumps(comparison, indent=1) + "\n")
    for table in CSV_FILES:
        write_csv(out / table.name, table.columns, table.rows(comparison))
    write_text(out / _MARKDOWN_NAME, COMPARISON_SUMMARY_FILE, _markdown(comparison, opening, ranking))
    for name, png in shown.items():
        with replacing(out / f"{name}.png", chart_file) as stream:
            stream.buffer.write(png)
    for name in drawn.keys() - shown.keys():
        remove_if_ours(out / f"{name}.png", chart_file)  # It would show an earlier comparison.
    _write_page(out / PAGE_NAME, comparison, opening, ranking, reports, items, shown)


def _chart_kind(page: Path) -> FileKind:
    """A chart names PlotChain as its maker. One of version 1.1 does not, but the page beside it holds its bytes."""

    def is_start(start: bytes) -> bool:
        if b"Software\0" + charts.SOFTWARE.encode() in start:
            return True
        whole_groups = start[: len(start) // 3 * 3]  # Base64 spells three bytes at a time.
        return bool(whole_groups) and page.is_file() and base64.b64encode(whole_groups) in page.read_bytes()

    return FileKind("chart", is_start)


def _markdown(comparison: Comparison, opening: Opening, ranking: Table) -> str:
    changes = [
        f"{pair['first']} → {pair['second']}, {kind}: {wording.first_few([own['id'] for own in items], _IDS_SHOWN)}"
        for pair in comparison["pairs"]
        for kind, items in (("lost", pair["lost_items"]), ("gained", pair["gained_items"]))
        if items
    ]
    blocks = [
        *map(markdown.section, [ranking, *comparison_tables.details(comparison)]),
        f"### Items lost and gained\n\n{markdown.bullets(changes)}" if changes else "",
    ]
    return markdown.document(opening, blocks)


def _write_page(
    path: Path,
    comparison: Comparison,
    opening: Opening,
    ranking: Table,
    reports: Sequence[Report],
    items: Sequence[Mapping[str, Item]],
    drawn: Mapping[str, bytes],
) -> None:
    names = [run["name"] for run in comparison_findings.runs_as_given(comparison)]
    runs = list(map(ShownRun, names, reports, items))
    write_page(
        path,
        COMPARISON_PAGE_FILE,
        "comparison.html",
        ItemList(runs, listed=len(runs)),
        listing_of(list(map(printable, names))),
        opening=opening,
        ranking=ranking,
        first_tables=comparison_tables.main_tables(comparison, with_prompts=True),
        charts={name: image_url(png).decode() for name, png in drawn.items()},
        other_tables=[*comparison_tables.breakdowns(comparison), *comparison_tables.family_tables(comparison)],
        runs=names,
        notes=[],
    )


def listing_of(names: Sequence[str]) -> dict[str, Any]:
    """How a page's script lists the items of these runs: at first, the second beside the first."""
    first, *others = names
    return {
        "outcomes": ["lost", "gained", "failing", "no reply", "passing", "different"],
        "lost": "lost",
        "gained": "gained",
        "defaults": {"run": others[0], "against": first} if others else {"run": first},
    }
