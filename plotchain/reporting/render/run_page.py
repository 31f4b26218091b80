"""The page of one run."""

from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util.text import percent
from plotchain.dataset.loading import Dataset
from plotchain.reporting.render import findings, run_tables, wording
from plotchain.reporting.render.file_kinds import RUN_PAGE_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.item_list import ItemList, ShownRun
from plotchain.reporting.render.tables import View
from plotchain.reporting.schema import Report

_OUTCOMES = ["newly failing", "failing", "no reply", "newly passing", "passing"]
_BEFORE_PREPROCESSING = "The plots are shown as they are before --preprocess."
_VIEW_OF_RATE = {"items": {}, "checkpoints": {"cause": "checkpoint"}}


class Card(NamedTuple):
    name: str
    figure: str
    lines: list[str]
    view: View


def write_run_page(path: Path, report: Report, dataset: Dataset, baseline: Report | None) -> None:
    name = "This run" if baseline else "Answer"
    runs = [ShownRun(name, report, {item.id: item for item in dataset})]
    runs += [ShownRun("Baseline", baseline, {})] if baseline else []
    listing = {
        "outcomes": [outcome for outcome in _OUTCOMES if baseline or not outcome.startswith("newly")],
        "lost": "newly failing",
        "gained": "newly passing",
        "defaults": {"run": name, "against": "Baseline" if baseline else ""},
    }
    write_page(
        path,
        RUN_PAGE_FILE,
        "run.html",
        ItemList(runs, listed=1),
        listing,
        title=findings.title(report),
        verdict=findings.gate(report, families_shown=None),
        mood=report["gate"]["verdict"] if report["gate"] else "",
        warnings=findings.warnings(report) + findings.advice(report),
        cards=_cards(report),
        facts=_facts(report),
        curve=_curve(report),
        settings=run_tables.settings(report, baseline, with_prompts=True),
        small_tables=[*run_tables.groups(report), run_tables.replies(report)],
        wide_tables=[run_tables.families(report), run_tables.causes(report)],
        notes=[_BEFORE_PREPROCESSING] if "preprocess" in (report["settings"] or {}) else [],
    )


def _cards(report: Report) -> list[Card]:
    cards = []
    for name, rate, floor in findings.headline(report):
        if rate["total"]:
            lines = [wording.fraction(rate), f"95%: {wording.interval(rate)}"]
            lines += [f"blind floor {percent(floor['rate'])}"] if floor else []
            cards.append(Card(name, percent(rate["rate"]), lines, _VIEW_OF_RATE.get(name, {"sort": "error"})))
    if (stability := report["stability"])["repeats"] > 1:
        always = stability["pass_every_time"]
        lines = [wording.fraction(always), f"{len(stability['flaky'])} flaky"]
        name = f"pass all {stability['repeats']} repeats"
        cards.append(Card(name, percent(always["rate"]), lines, {"outcome": "passing"}))
    if (sizes := report["precision"])["fields"]:
        lines = [f"90th percentile {wording.error_size(sizes['p90_error'])}", f"bias {wording.bias(sizes['bias'])}"]
        figure = wording.error_size(sizes["median_error"])
        cards.append(Card("median error", figure, ["tolerances", *lines], {"sort": "error"}))
    return cards


def _facts(report: Report) -> list[str]:
    origin, _, usage = findings.facts(report)  # The statuses between them have a table.
    return [origin, usage]


def _curve(report: Report) -> list[dict[str, Any]]:
    steps = report["precision"]["pass_rates"]
    return [
        {"scale": wording.scale_name(step["scale"]), "percent": round(100 * step["items"], 1)}
        for step in steps
        if step["items"] is not None
    ]
