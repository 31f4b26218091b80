"""The page of one run."""

from pathlib import Path
from typing import NamedTuple

import htpy as h

from plotchain._util.text import percent, printable
from plotchain.dataset.loading import Dataset
from plotchain.reporting import relative_errors
from plotchain.reporting.render import findings, run_tables, wording
from plotchain.reporting.render.file_kinds import RUN_PAGE_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.html_parts import bullets, table_section
from plotchain.reporting.render.html_text import explained
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.run_contents import RunContents
from plotchain.reporting.render.tables import View, address
from plotchain.reporting.render.tolerance_chart import tolerance_chart
from plotchain.reporting.schema import Report

_OUTCOMES = ["failing", "no reply", "passing"]
_OUTCOMES_WITH_A_BASELINE = ["newly failing", "failing", "no reply", "newly passing", "passing", "different"]
_BEFORE_PREPROCESSING = "The plots are shown as they are before --preprocess."
# The title of a rate's card, what it counts, and the items behind it.
_CARDS: dict[str, tuple[str, str, View]] = {
    "items": ("The score: items passed", "items", {"outcome": "passing"}),
    "final fields": ("Single values right", "values; one wrong value fails its item", {"cause": "missed"}),
    "checkpoints": ("Intermediate readings right", "checkpoints, which fail no item", {"cause": "checkpoint"}),
    "derived fields": ("Calculated values right", "derived fields", {"sort": "error"}),
}
_ERROR_CARDS = [
    ("9 in 10 numbers are off by at most", "the true value", relative_errors.of_numbers),
    ("9 in 10 curves are off by at most", "the axes, at their worst place", relative_errors.of_curves),
]


class Card(NamedTuple):
    name: str
    figure: str
    lines: list[str]
    view: View


def write_run_page(path: Path, contents: RunContents, dataset: Dataset) -> None:
    report = contents.report
    baseline = contents.baseline
    name = report["label"] or ("This run" if baseline else "Answer")
    runs = [ShownRun(name, report, {item.id: item for item in dataset})]
    if baseline:
        label = baseline["label"]
        runs.append(ShownRun(f"{label} (baseline)" if label else "Baseline", baseline, {}))
    listing = {
        "outcomes": _OUTCOMES_WITH_A_BASELINE if baseline else _OUTCOMES,
        "lost": "newly failing",
        "gained": "newly passing",
        "defaults": {"run": printable(name), "against": printable(runs[-1].name) if baseline else ""},
    }
    items = ItemList(runs, listed=1)
    notes = [_BEFORE_PREPROCESSING] if "preprocess" in (report["settings"] or {}) else []
    write_page(path, RUN_PAGE_FILE, contents.opening, _content(contents), items, listing, notes=notes)


def _content(contents: RunContents) -> h.Node:
    report = contents.report
    gate_tests = findings.gate(report, families_shown=None)
    return [
        h.section(".cards")[map(_shown_card, _cards(report, contents.baseline))],
        table_section(run_tables.settings(report, contents.baseline, with_prompts=True)),
        table_section(contents.families),
        h.div(".panels")[
            tolerance_chart(report["precision"]["pass_rates"]),
            map(table_section, [*contents.groups, run_tables.replies(report)]),
        ],
        table_section(contents.causes),
        table_section(contents.errors),
        h.section("#gate")[h.h2["How the gate decided"], bullets(gate_tests)] if gate_tests else None,
        h.h2["About this run"],
        bullets(_facts(report)),
    ]


def _shown_card(card: Card) -> h.Element:
    return h.div[
        h.a(href=address(card.view))[card.name, h.b[card.figure]],
        (h.span[explained(line)] for line in card.lines),
    ]


def _cards(report: Report, baseline: Report | None) -> list[Card]:
    cards = []
    for name, rate, floor in findings.headline(report):
        if rate["total"] and name in _CARDS:
            title, meaning, view = _CARDS[name]
            lines = [f"{wording.count(rate['passed'])} of {rate['total']:,} {meaning}"]
            lines.append(f"95% interval: {wording.interval(rate)}")
            if floor:
                lines.append(f"guessing passes {percent(floor['rate'])}")
            cards.append(Card(title, percent(rate["rate"]), lines, view))
    if (stability := report["stability"])["repeats"] > 1:
        always = stability["pass_every_time"]
        lines = [f"{always['passed']} of {always['total']:,} items", f"{len(stability['flaky'])} flaky"]
        name = f"Passed all {stability['repeats']} repeats"
        cards.append(Card(name, percent(always["rate"]), lines, {"outcome": "passing"}))
    for name, whole, errors_of in _ERROR_CARDS:
        if errors := errors_of(report["items"]):
            lines = [f"of {whole}"]
            if baseline and report["complete"] and (before := errors_of(baseline["items"])):
                lines.append(f"in the baseline: {wording.share_off(before['p90'])}")
            cards.append(Card(name, wording.share_off(errors["p90"]), lines, {"sort": "error"}))
    return cards


def _facts(report: Report) -> list[str]:
    origin, _, *others = findings.facts(report)  # The statuses between them have a table.
    return [origin, *others]
