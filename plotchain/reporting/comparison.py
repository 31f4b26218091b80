"""Several reports side by side: a ranking, and a paired test for every two."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from typing import TypedDict

from plotchain._util.errors import PlotChainError
from plotchain.reporting import paired, rates
from plotchain.reporting.gate import FALSE_ALARMS, Basis, run_name, verdicts
from plotchain.reporting.schema import DatasetEntry, PairedTest, Rate, Report, Totals

FORMAT = 1


class Standing(TypedDict):
    name: str
    model: str
    complete: bool
    totals: Totals
    families: dict[str, Rate]
    mean_latency_s: float | None
    cost_per_item_usd: float | None


class Pair(PairedTest):
    """`lost` items pass for `first` and fail for `second`. `p` is two-sided."""

    first: str
    second: str
    p_holm: float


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
        Basis.of(reports[0]).check(report, source, sources[0], across_probes=True)
    runs = [(_standing(name, report), verdicts(report)) for name, report in zip(_names(reports), reports, strict=True)]
    runs.sort(key=lambda run: (not run[0]["complete"], -(run[0]["totals"]["items"]["rate"] or 0)))
    pairs = [
        _pair(first["name"], before, second["name"], after)
        for (first, before), (second, after) in combinations(runs, 2)
        if before.keys() & after.keys()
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


def _standing(name: str, report: Report) -> Standing:
    totals, cost = rates.totals(report["items"]), report["cost"]["usd"]
    return {
        "name": name,
        "model": report["model"],
        "complete": report["complete"],
        "totals": totals,
        "families": rates.grouped(report["items"], "family", rates.item_rate),
        "mean_latency_s": report["latency"]["mean_s"],
        "cost_per_item_usd": None if cost is None else cost / totals["items"]["total"],
    }


def _pair(first: str, before: dict[str, bool], second: str, after: dict[str, bool]) -> Pair:
    outcomes = Counter((before[item], after[item]) for item in before.keys() & after.keys())
    items, lost, gained = outcomes.total(), outcomes[True, False], outcomes[False, True]
    return {
        "first": first,
        "second": second,
        "items": items,
        "lost": lost,
        "gained": gained,
        "change_points": 100 * (gained - lost) / items,
        "ci95_points": paired.bootstrap_interval(lost, gained, items),
        "p": paired.p_different(lost, gained),
        "p_holm": 1.0,
        "significant": False,
    }
