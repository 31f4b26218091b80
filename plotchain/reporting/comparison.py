"""Several reports side by side: a ranking, and a paired test for every two."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import Any, TypedDict

from plotchain._util.errors import PlotChainError
from plotchain.reporting import paired, rates
from plotchain.reporting.entries import attempts
from plotchain.reporting.gate import FALSE_ALARMS, changes, run_name
from plotchain.reporting.pairing import Pairing, check_comparable, setting_changes
from plotchain.reporting.precision import precision
from plotchain.reporting.schema import (
    AbsentValues,
    Causes,
    Count,
    DatasetChanges,
    DatasetEntry,
    ErrorRatio,
    ItemEntry,
    PairedTest,
    Precision,
    Rate,
    Report,
    Stability,
    Status,
    Totals,
)
from plotchain.reporting.summaries import absent_values, stability

FORMAT = 1


class Standing(TypedDict):
    name: str
    model: str
    complete: bool
    totals: Totals
    families: dict[str, Rate]
    difficulties: dict[str, Rate]
    looks: dict[str, Rate]
    precision: Precision
    absent_values: AbsentValues
    stability: Stability
    mean_latency_s: float | None
    cost_per_item_usd: float | None
    position: int  # among the reports as they were given, from 0
    dataset_items: int
    probe: str | None
    settings: dict[str, Any] | None
    causes: Causes | None  # An accepted baseline keeps none.
    caveats: list[str]
    gate_cautions: list[str]


class Answers(TypedDict):
    """Of several repeats, `status` and `answers` are those of the first that failed."""

    id: str
    pass_share: Count
    status: Status
    answers: dict[str, float | None]


class ChangedItem(TypedDict):
    id: str
    family: str
    truth: dict[str, float | None]
    first: Answers
    second: Answers


class Pair(PairedTest):
    """`lost` items pass for `first` and fail for `second`. `p` is two-sided."""

    first: str
    second: str
    p_holm: float
    precision: ErrorRatio | None  # the second's errors over the first's
    setting_changes: list[str]
    dataset_changes: DatasetChanges | None
    lost_items: list[ChangedItem]
    gained_items: list[ChangedItem]


class Comparison(TypedDict):
    format: int
    dataset: DatasetEntry
    policy: str
    leaderboard: list[Standing]
    pairs: list[Pair]


def compare_reports(reports: Sequence[Report], sources: Sequence[str] | None = None) -> Comparison:
    """Complete runs rank before partial ones. `sources` name the reports in errors."""
    if not reports:
        raise PlotChainError("there is no report to compare")
    sources = sources or [f"report {number}" for number in range(1, len(reports) + 1)]
    for report, source in zip(reports, sources, strict=True):
        check_comparable(reports[0], report, source, sources[0], side_by_side=True)
    names = _names(reports)
    runs = [(_standing(names[position], position, report), report) for position, report in enumerate(reports)]
    runs.sort(key=lambda run: (not run[0]["complete"], -(run[0]["totals"]["items"]["rate"] or 0)))
    pairs = [
        pair
        for (first, before), (second, after) in combinations(runs, 2)
        if (pair := _pair(first["name"], before, second["name"], after))
    ]
    for pair, adjusted in zip(pairs, paired.holm([pair["p"] for pair in pairs]), strict=True):
        pair["p_holm"], pair["significant"] = adjusted, adjusted <= FALSE_ALARMS
    return {
        "format": FORMAT,
        "dataset": reports[0]["dataset"],
        "policy": reports[0]["policy"],
        "leaderboard": [standing for standing, _ in runs],
        "pairs": pairs,
    }


def _names(reports: Sequence[Report]) -> list[str]:
    names = list(map(run_name, reports))
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} [{number}]" for number, name in enumerate(names, start=1)]


def _standing(name: str, position: int, report: Report) -> Standing:
    items, cost = report["items"], report["cost"]["usd"]
    totals, replies = rates.totals(items), sum(bool(attempt["reply"]) for item in items for attempt in attempts(item))
    return {
        "name": name,
        "model": report["model"],
        "complete": report["complete"],
        "totals": totals,
        "families": rates.grouped(items, "family", rates.item_rate),
        "difficulties": rates.grouped(items, "difficulty", rates.item_rate),
        "looks": rates.grouped(items, "look", rates.item_rate),
        "precision": precision(items),
        "absent_values": absent_values(items),
        "stability": stability(items),
        "mean_latency_s": report["latency"]["mean_s"],
        "cost_per_item_usd": None if cost is None or not replies else cost / replies,
        "position": position,
        "dataset_items": report["dataset"]["items"],
        "probe": report["probe"],
        "settings": report["settings"],
        "causes": report["diagnosis"]["totals"] if replies else None,
        "caveats": [caveat["message"] for caveat in report.get("caveats", [])],
        "gate_cautions": report["gate"].get("cautions", []) if report["gate"] else [],
    }


def _pair(first: str, before: Report, second: str, after: Report) -> Pair | None:
    pairing = Pairing.of(after["items"], before["items"])
    if not (by_item := changes(pairing.answered)):
        return None
    lost, gained = paired.lost_and_gained(by_item)
    changed = list(zip(pairing.answered, by_item, strict=True))
    return {
        "first": first,
        "second": second,
        "items": len(by_item),
        "lost": lost,
        "gained": gained,
        "change_points": 100 * (gained - lost) / len(by_item),
        "ci95_points": paired.bootstrap_interval(by_item),
        "p": paired.p_different(lost, gained),
        "p_holm": 1.0,
        "significant": False,
        "precision": paired.error_ratio(pairing.answered, two_sided=True),
        "setting_changes": setting_changes(after, before),
        "dataset_changes": pairing.changes
        if pairing.changed or after["dataset"]["sha256"] != before["dataset"]["sha256"]
        else None,
        "lost_items": [_changed_item(*entries) for entries, change in changed if change < 0],
        "gained_items": [_changed_item(*entries) for entries, change in changed if change > 0],
    }


def _changed_item(second: ItemEntry, first: ItemEntry) -> ChangedItem:
    truth = {name: field["truth"] for name, field in second["fields"].items()}
    sides = _answers(first), _answers(second)
    return {"id": second["id"], "family": second["family"], "truth": truth, "first": sides[0], "second": sides[1]}


def _answers(item: ItemEntry) -> Answers:
    answers = {name: field["answer"] for name, field in item["fields"].items()}
    return {"id": item["id"], "pass_share": rates.pass_share(item) or 0, "status": item["status"], "answers": answers}
