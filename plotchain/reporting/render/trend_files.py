"""Writes a trend as a page, JSON and Markdown."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from plotchain._util.text import counted, dollars, percent, printable
from plotchain._util.writing import check_replaceable, write_text
from plotchain.dataset.item import Item
from plotchain.reporting.render import charts, markdown, wording
from plotchain.reporting.render.comparison_files import PAGE_NAME, listing_of
from plotchain.reporting.render.file_kinds import TREND_FILE, TREND_PAGE_FILE, TREND_SUMMARY_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.pictures import image_url
from plotchain.reporting.render.tables import Cell, Table
from plotchain.reporting.schema import Report
from plotchain.reporting.trend import Point, Trend

_JSON_NAME = "trend.json"
_MARKDOWN_NAME = "trend.md"
_ABOUT_THE_LIST = "The list sets the latest run beside the first."


def title(trend: Trend) -> str:
    return f"Trend on {trend['dataset']['name']}, policy {trend['policy']}"


def conclusion(trend: Trend) -> list[str]:
    """The first sentence stands on its own."""
    runs = trend["runs"]
    drift = trend["drift"]
    first_rate = percent(runs[0]["items"]["rate"])
    if len(runs) == 1:
        return [f"There is one run so far, which passes {first_rate} of its items. A trend needs more."]
    course = f"from {first_rate} to {percent(runs[-1]['items']['rate'])} over {counted(len(runs), 'run')}"
    test = (
        f"A straight line through the runs changes by {drift['change_points']:+z.1f} points, on the "
        f"{counted(drift['items'], 'item')} that all answered (p = {drift['p']:.2g})."
    )
    if not drift["significant"]:
        return [f"No drift is shown: the pass rate went {course}, which chance can explain.", test]
    direction = "rising" if drift["change_points"] > 0 else "sliding"
    return [f"The pass rate is {direction}: it went {course}, which is more than chance.", test]


def runs_table(trend: Trend) -> Table:
    header = ["Run", "Rate", "95% interval", "Date", "Median error", "Cost of 1,000", "Latency", "Version", "Gate"]
    note = "Oldest first. Rates and errors are of the items that all runs answered, and errors are in tolerances."
    return Table("runs", "Runs", note, header, list(map(_row, trend["runs"])))


def _row(run: Point) -> list[Cell]:
    cost = run["cost_per_item_usd"]
    latency = run["mean_latency_s"]
    others = [
        wording.interval(run["items"]),
        (run["date"] or "unknown")[:10],
        wording.error_size(run["median_error"]),
        dollars(None if cost is None else 1000 * cost),
        "unknown" if latency is None else f"{latency:.2f} s",
        ", ".join(run["model_versions"]) or "unknown",
        run["verdict"] or "none",
    ]
    return [Cell(run["name"]), Cell(percent(run["items"]["rate"]), style="strong"), *map(Cell, others)]


def write_trend(trend: Trend, reports: Sequence[Report], items: Mapping[str, Item], out: Path) -> None:
    """`reports` are oldest first, and `items` are those of the latest whose plots are at hand."""
    kinds = {_JSON_NAME: TREND_FILE, _MARKDOWN_NAME: TREND_SUMMARY_FILE, PAGE_NAME: TREND_PAGE_FILE}
    for name, kind in kinds.items():
        check_replaceable(out / name, kind)
    write_text(out / _JSON_NAME, TREND_FILE, json.dumps(trend, indent=1) + "\n")
    write_text(out / _MARKDOWN_NAME, TREND_SUMMARY_FILE, _markdown(trend))
    runs = [ShownRun(trend["runs"][-1]["name"], reports[-1], items)]
    if len(reports) > 1:
        runs.append(ShownRun(trend["runs"][0]["name"], reports[0], {}))
    write_page(
        out / PAGE_NAME,
        TREND_PAGE_FILE,
        "trend.html",
        ItemList(runs, listed=1),
        listing_of([printable(run.name) for run in reversed(runs)]),
        title=title(trend),
        conclusion=conclusion(trend),
        warnings=[],
        chart=image_url(charts.draw_trend(trend["runs"])).decode(),
        table=runs_table(trend),
        notes=[_ABOUT_THE_LIST],
    )


def _markdown(trend: Trend) -> str:
    opening, *details = conclusion(trend)
    blocks = [
        f"## {markdown.escaped(title(trend))}",
        f"**{markdown.escaped(opening)}**",
        markdown.bullets(details),
        markdown.section(runs_table(trend)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
