"""The page of one run."""

from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util.text import percent, printable
from plotchain.dataset.loading import Dataset
from plotchain.reporting import relative_errors
from plotchain.reporting.render import findings, run_tables, wording
from plotchain.reporting.render.file_kinds import RUN_PAGE_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.opening import typed
from plotchain.reporting.render.run_opening import run_opening
from plotchain.reporting.render.tables import View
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


def write_run_page(path: Path, report: Report, dataset: Dataset, baseline: Report | None) -> None:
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
    write_page(
        path,
        RUN_PAGE_FILE,
        "run.html",
        ItemList(runs, listed=1),
        listing,
        opening=run_opening(report, typed(path.with_suffix(".json"))),
        gate_tests=findings.gate(report, families_shown=None),
        cards=_cards(report, baseline),
        facts=_facts(report),
        curve=_curve(report),
        settings=run_tables.settings(report, baseline, with_prompts=True),
        small_tables=[*run_tables.groups(report), run_tables.replies(report)],
        families=run_tables.families(report),
        errors=run_tables.errors(report),
        causes=run_tables.causes(report),
        notes=[_BEFORE_PREPROCESSING] if "preprocess" in (report["settings"] or {}) else [],
    )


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


def _curve(report: Report) -> list[dict[str, Any]]:
    steps = report["precision"]["pass_rates"]
    return [
        {"scale": wording.scale_name(step["scale"]), "percent": round(100 * step["items"], 1)}
        for step in steps
        if step["items"] is not None
    ]
