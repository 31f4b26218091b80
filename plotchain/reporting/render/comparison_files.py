"""Writes a comparison as a page, figures, JSON, CSV and Markdown."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain._util.writing import write_text
from plotchain.dataset.loading import Dataset
from plotchain.reporting.comparison import Comparison
from plotchain.reporting.render import charts, comparison_findings, comparison_tables, markdown, wording
from plotchain.reporting.render.comparison_csv import write_csv_files
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.pictures import image_url
from plotchain.reporting.schema import Report

JSON_NAME = "compare.json"
PAGE_NAME = "index.html"
MARKDOWN_NAME = "compare.md"
_IDS_SHOWN = 30
_NO_PLOTS = "Reports hold no pictures. To see the plots and questions here, pass compare the --dataset."


def write_comparison(comparison: Comparison, reports: Sequence[Report], dataset: Dataset | None, out: Path) -> None:
    """`reports` are in the order given. The page shows the plots of those that were made on `dataset`."""
    write_text(out / JSON_NAME, json.dumps(comparison, indent=1) + "\n")
    write_csv_files(comparison, out)
    write_text(out / MARKDOWN_NAME, _markdown(comparison))
    drawn = charts.draw_all(comparison["leaderboard"])
    for name, png in drawn.items():
        _write_chart(out / f"{name}.png", png)
    _write_page(out / PAGE_NAME, comparison, reports, dataset, {name: png for name, png in drawn.items() if png})


def _write_chart(path: Path, png: bytes | None) -> None:
    try:
        if png:
            path.write_bytes(png)
        else:
            path.unlink(missing_ok=True)  # It would show an earlier comparison.
    except OSError as error:
        raise PlotChainError(f"{path}: cannot write: {error.strerror}") from error


def _markdown(comparison: Comparison) -> str:
    opening, *details = comparison_findings.conclusion(comparison)
    shown = [
        *comparison_tables.main_tables(comparison),
        *comparison_tables.breakdowns(comparison),
        *comparison_tables.family_tables(comparison),
    ]
    changes = [
        f"{pair['first']} → {pair['second']}, {kind}: {wording.first_few([own['id'] for own in items], _IDS_SHOWN)}"
        for pair in comparison_findings.pairs_as_given(comparison)
        for kind, items in (("lost", pair["lost_items"]), ("gained", pair["gained_items"]))
        if items
    ]
    blocks = [
        f"## {markdown.escaped(comparison_findings.title(comparison))}",
        f"**{markdown.escaped(opening)}**",
        markdown.bullets([*details, *comparison_findings.warnings(comparison)]),
        *map(markdown.section, shown),
        f"### Items lost and gained\n\n{markdown.bullets(changes)}" if changes else "",
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _write_page(
    path: Path, comparison: Comparison, reports: Sequence[Report], dataset: Dataset | None, drawn: Mapping[str, bytes]
) -> None:
    names = [run["name"] for run in comparison_findings.runs_as_given(comparison)]
    items, digest = ({item.id: item for item in dataset}, dataset.digest) if dataset else ({}, None)
    runs = [
        ShownRun(name, report, items if report["dataset"]["sha256"] == digest else {})
        for name, report in zip(names, reports, strict=True)
    ]
    first, *others = map(printable, names)
    listing = {
        "outcomes": ["lost", "gained", "failing", "no reply", "passing"],
        "lost": "lost",
        "gained": "gained",
        "defaults": {"run": others[0], "against": first} if others else {"run": first},
    }
    write_page(
        path,
        "comparison.html",
        ItemList(runs, listed=len(runs)),
        listing,
        title=comparison_findings.title(comparison),
        conclusion=comparison_findings.conclusion(comparison),
        warnings=comparison_findings.warnings(comparison),
        first_tables=comparison_tables.main_tables(comparison),
        charts={name: image_url(png).decode() for name, png in drawn.items()},
        other_tables=[*comparison_tables.breakdowns(comparison), *comparison_tables.family_tables(comparison)],
        runs=names,
        notes=[] if dataset else [_NO_PLOTS],
    )
