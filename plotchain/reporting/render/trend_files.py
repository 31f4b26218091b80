"""Writes a trend as a page, JSON and Markdown."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import htpy as h

from plotchain._util.text import printable
from plotchain._util.writing import check_replaceable, write_text
from plotchain.dataset.item import Item
from plotchain.reporting.render import charts, markdown
from plotchain.reporting.render.comparison_files import PAGE_NAME, listing_of
from plotchain.reporting.render.file_kinds import TREND_FILE, TREND_PAGE_FILE, TREND_SUMMARY_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.html_parts import table_section
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.trend_findings import runs_table, trend_opening
from plotchain.reporting.schema import Report
from plotchain.reporting.trend import Trend

_JSON_NAME = "trend.json"
_MARKDOWN_NAME = "trend.md"
_ABOUT_THE_LIST = "The list sets the latest run beside the first."


def write_trend(trend: Trend, reports: Sequence[Report], items: Mapping[str, Item], out: Path) -> None:
    """`reports` are oldest first, and `items` are those of the latest whose plots are at hand."""
    kinds = {_JSON_NAME: TREND_FILE, _MARKDOWN_NAME: TREND_SUMMARY_FILE, PAGE_NAME: TREND_PAGE_FILE}
    for name, kind in kinds.items():
        check_replaceable(out / name, kind)
    opening = trend_opening(trend)
    write_text(out / _JSON_NAME, TREND_FILE, json.dumps(trend, indent=1) + "\n")
    write_text(
        out / _MARKDOWN_NAME, TREND_SUMMARY_FILE, markdown.document(opening, [markdown.section(runs_table(trend))])
    )
    runs = [ShownRun(trend["runs"][-1]["name"], reports[-1], items)]
    if len(reports) > 1:
        runs.append(ShownRun(trend["runs"][0]["name"], reports[0], {}))
    chart = h.img(alt="The pass rate of each run, oldest first", src=charts.draw_trend(trend["runs"]).url)
    write_page(
        out / PAGE_NAME,
        TREND_PAGE_FILE,
        opening,
        [h.div(".figures")[chart], table_section(runs_table(trend))],
        ItemList(runs, listed=1),
        listing_of([printable(run.name) for run in reversed(runs)]),
        notes=[_ABOUT_THE_LIST],
    )
