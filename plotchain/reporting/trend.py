"""Runs over time, with one test for a drift that no single gate would see."""

from collections.abc import Sequence
from operator import mul
from typing import TypedDict

from plotchain._util.errors import PlotChainError
from plotchain.reporting import paired, rates, relative_errors
from plotchain.reporting.choice import cost_per_item
from plotchain.reporting.comparison import run_names, shared_items
from plotchain.reporting.entries import replies_of
from plotchain.reporting.naming import public_dataset
from plotchain.reporting.precision import error_sizes
from plotchain.reporting.relative_errors import RelativeErrors
from plotchain.reporting.schema import DatasetEntry, ItemEntry, Rate, Report, Verdict

FORMAT = 1
# Two-sided. A history is tested again each time it grows, so this is below the usual 5%.
FALSE_ALARMS = 0.025


class TrendRun(TypedDict):
    """`items` and the errors are of the items that all the runs answered."""

    name: str
    model: str
    take: str
    date: str | None
    model_versions: list[str]
    items: Rate
    median_error: float | None
    relative_errors: RelativeErrors | None
    curve_errors: RelativeErrors | None
    cost_per_item_usd: float | None
    mean_latency_s: float | None
    verdict: Verdict | None


class Drift(TypedDict):
    """`change_points` is from the first run to the last, along the straight line through them all."""

    items: int
    change_points: float
    p: float
    significant: bool


class Trend(TypedDict):
    format: int
    kind: str
    dataset: DatasetEntry
    policy: str
    runs: list[TrendRun]
    drift: Drift


def date_of(report: Report) -> str | None:
    """When its last reply came. An accepted baseline has no date."""
    dates = [reply["recorded_at"] for reply in replies_of(report["items"]) if reply["recorded_at"]]
    return max(dates, default=report["created_at"]) or None


def oldest_first(reports: Sequence[Report]) -> list[int]:
    """The positions of the reports, by their dates. Those without one come first, and ties keep their order."""
    return sorted(range(len(reports)), key=lambda position: date_of(reports[position]) or "")


def find_trend(reports: Sequence[Report], sources: Sequence[str]) -> Trend:
    """`reports` are oldest first, and `sources` name them in errors."""
    if not reports:
        raise PlotChainError("there is no report to show")
    shared = shared_items(reports, sources)
    return {
        "format": FORMAT,
        "kind": "trend",
        "dataset": public_dataset(reports[-1]["dataset"]),
        "policy": reports[-1]["policy"],
        "runs": list(map(_trend_run, run_names(reports), reports, shared)),
        "drift": drift([[rates.pass_share(item) or 0 for item in items] for items in shared]),
    }


def _trend_run(name: str, report: Report, shared: Sequence[ItemEntry]) -> TrendRun:
    return {
        "name": name,
        "model": report["model"],
        "take": report["take"],
        "date": date_of(report),
        "model_versions": sorted({version for reply in replies_of(shared) if (version := reply["model_version"])}),
        "items": rates.item_rate(shared),
        "median_error": error_sizes(shared)["median_error"],
        "relative_errors": relative_errors.of_numbers(shared),
        "curve_errors": relative_errors.of_curves(shared),
        "cost_per_item_usd": cost_per_item(report),
        "mean_latency_s": report["latency"]["mean_s"],
        "verdict": report["gate"]["verdict"] if report["gate"] else None,
    }


def drift(shares: Sequence[Sequence[float]]) -> Drift:
    """`shares` say how often each item passed in each run. Each item gives one slope, whose signs are then flipped."""
    runs = len(shares)
    weights = [2 * position - (runs - 1) for position in range(runs)]
    histories = list(zip(*shares, strict=True))
    rises = [rates.tidy(sum(map(mul, weights, history))) for history in histories]
    p = min(1.0, 2 * min(paired.p_by_flipping_signs(rises), paired.p_by_flipping_signs([-rise for rise in rises])))
    spread = sum(weight**2 for weight in weights)
    slope = 2 * sum(rises) / spread / len(histories) if spread else 0.0
    return {
        "items": len(histories),
        "change_points": 100 * slope * (runs - 1),
        "p": p,
        "significant": p <= FALSE_ALARMS,
    }
