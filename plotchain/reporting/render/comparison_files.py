"""Writes a comparison as a page, figures, JSON, CSV and Markdown."""

import base64
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import htpy as h
from markupsafe import Markup

from plotchain._util.csv_files import table_kind, write_csv
from plotchain._util.text import printable
from plotchain._util.writing import FileKind, check_replaceable, check_writable, remove_if_ours, replacing, write_text
from plotchain.dataset.item import Item
from plotchain.reporting.comparison import Comparison
from plotchain.reporting.render import charts, comparison_findings, comparison_tables, markdown, wording
from plotchain.reporting.render.comparison_csv import CSV_FILES
from plotchain.reporting.render.file_kinds import COMPARISON_FILE, COMPARISON_PAGE_FILE, COMPARISON_SUMMARY_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.html_parts import menu, table_section
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.opening import Opening
from plotchain.reporting.render.tables import Table
from plotchain.reporting.schema import Report

PAGE_NAME = "index.html"
_JSON_NAME = "compare.json"
_MARKDOWN_NAME = "compare.md"
_IDS_SHOWN = 30
_ABOUT_THE_FILES = "For a spreadsheet or a write-up, the tables are also files beside this page: "
_SVG_FILE = FileKind.starting(
    "chart", rb"<\?xml.*?<dc:creator>\s*<cc:Agent>\s*<dc:title>%b<" % charts.SOFTWARE.encode()
)


def check_folder(out: Path, chart_names: Iterable[str] = ()) -> None:
    """Raises if a file of the comparison would replace one that is not PlotChain's own."""
    kinds = {_JSON_NAME: COMPARISON_FILE, _MARKDOWN_NAME: COMPARISON_SUMMARY_FILE, PAGE_NAME: COMPARISON_PAGE_FILE}
    kinds |= {table.name: table_kind(table.columns) for table in CSV_FILES}
    kinds |= {f"{name}.png": _png_kind(out / PAGE_NAME) for name in chart_names}
    kinds |= {f"{name}.svg": _SVG_FILE for name in chart_names}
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
    ranking: Sequence[Table],
) -> None:
    """`reports` are in the order given, and `items` has those of each whose plots are at hand.

    `ranking` has the tables that follow the opening. The list opens on the first two rows of the first.
    """
    drawn = charts.draw_all(comparison["leaderboard"])
    shown = {name: chart for name, chart in drawn.items() if chart}
    check_folder(out, shown)
    write_text(out / _JSON_NAME, COMPARISON_FILE, json.dumps(comparison, indent=1) + "\n")
    for table in CSV_FILES:
        write_csv(out / table.name, table.columns, table.rows(comparison))
    write_text(out / _MARKDOWN_NAME, COMPARISON_SUMMARY_FILE, _markdown(comparison, opening, ranking))
    for name, chart in drawn.items():
        _write_chart(out / f"{name}.svg", _SVG_FILE, chart and chart.svg)
        _write_chart(out / f"{name}.png", _png_kind(out / PAGE_NAME), chart and chart.png)
    _write_page(out / PAGE_NAME, comparison, opening, ranking, reports, items, shown)


def _write_chart(path: Path, kind: FileKind, content: bytes | None) -> None:
    if content is None:
        remove_if_ours(path, kind)  # It would show an earlier comparison.
        return
    with replacing(path, kind) as stream:
        stream.buffer.write(content)


def _png_kind(page: Path) -> FileKind:
    """A chart names PlotChain as its maker. One of version 1.1 does not, but the page beside it holds its bytes."""

    def is_start(start: bytes) -> bool:
        if b"Software\0" + charts.SOFTWARE.encode() in start:
            return True
        whole_groups = start[: len(start) // 3 * 3]  # Base64 spells three bytes at a time.
        return bool(whole_groups) and page.is_file() and base64.b64encode(whole_groups) in page.read_bytes()

    return FileKind("chart", is_start)


def _markdown(comparison: Comparison, opening: Opening, ranking: Sequence[Table]) -> str:
    changes = [
        f"{pair['first']} → {pair['second']}, {kind}: {wording.first_few([own['id'] for own in items], _IDS_SHOWN)}"
        for pair in comparison["pairs"]
        for kind, items in (("lost", pair["lost_items"]), ("gained", pair["gained_items"]))
        if items
    ]
    blocks = [
        *map(markdown.section, [*ranking, *comparison_tables.details(comparison)]),
        f"### Items lost and gained\n\n{markdown.bullets(changes)}" if changes else "",
    ]
    return markdown.document(opening, blocks)


def _write_page(
    path: Path,
    comparison: Comparison,
    opening: Opening,
    ranking: Sequence[Table],
    reports: Sequence[Report],
    items: Sequence[Mapping[str, Item]],
    drawn: Mapping[str, charts.Chart],
) -> None:
    names = [run["name"] for run in comparison_findings.runs_as_given(comparison)]
    runs = list(map(ShownRun, names, reports, items))
    leaders = [row[0].text for row in ranking[0].rows[:2]]
    options = {name: name for name in map(printable, names)}
    write_page(
        path,
        COMPARISON_PAGE_FILE,
        opening,
        _page_content(comparison, ranking, drawn),
        ItemList(runs, listed=len(runs)),
        listing_of([printable(name) for name in names if name in leaders]),
        menus=[menu("from", "against", options, unset="nothing"), menu("to", "run", options)],
    )


def _page_content(comparison: Comparison, ranking: Sequence[Table], drawn: Mapping[str, charts.Chart]) -> h.Node:
    families, *more_about_families = comparison_tables.family_tables(comparison)
    other_tables = [
        *comparison_tables.main_tables(comparison, with_prompts=True),
        *comparison_tables.breakdowns(comparison),
        *more_about_families,
    ]
    files = [*(table.name for table in CSV_FILES), _JSON_NAME, _MARKDOWN_NAME]
    links = Markup(", ").join(h.a(href=name)[name] for name in files)
    return [
        map(table_section, [*ranking, families]),
        h.h2["Figures"],
        h.div(".figures")[(_figure(name, chart) for name, chart in drawn.items())],
        h.p("#files.muted")[_ABOUT_THE_FILES, links, "."],
        map(table_section, other_tables),
    ]


def _figure(name: str, chart: charts.Chart) -> h.Element:
    return h.figure[
        h.img(alt=name.replace("_", " "), src=chart.url),
        h.figcaption(".muted")[h.a(href=f"{name}.svg")["SVG"], " · ", h.a(href=f"{name}.png")["PNG"]],
    ]


def listing_of(names: Sequence[str]) -> dict[str, Any]:
    """How a page's script lists the items of these runs: at first, the second beside the first."""
    first, *others = names
    return {
        "outcomes": ["lost", "gained", "failing", "no reply", "passing", "different"],
        "lost": "lost",
        "gained": "gained",
        "defaults": {"run": others[0], "against": first} if others else {"run": first},
    }
