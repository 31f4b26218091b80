"""Several reports side by side: a ranking, and a paired test for every two."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any, TypedDict

from plotchain._util.errors import PlotChainError
from plotchain._util.options import given_as_keywords, options_of, read
from plotchain._util.text import printable
from plotchain.reporting import paired, rates, relative_errors
from plotchain.reporting.choice import Choice, Contender, Contest, cost_per_item
from plotchain.reporting.entries import brief, replies_of
from plotchain.reporting.error_ratio import error_ratio
from plotchain.reporting.gate import coverage, ownership
from plotchain.reporting.gate.limits import DEFAULT_MARGIN, Margin
from plotchain.reporting.naming import public_dataset, run_name, setting_changes
from plotchain.reporting.pairing import LEAST_SHARED, ItemPair, Match, both_answered, check_comparable, pair_items
from plotchain.reporting.precision import precision
from plotchain.reporting.relative_errors import RelativeErrors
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
from plotchain.reporting.suspects import SuspectTruth, suspect_truths

FORMAT = 1
FALSE_ALARMS = 0.05
_DIGITS_THAT_RANK = 6


class Standing(TypedDict):
    name: str
    model: str
    take: str
    complete: bool
    totals: Totals
    shared: Rate  # on the items that every run answered, which decides the rank
    families: dict[str, Rate]
    family_fields: dict[str, Rate]  # of final fields
    difficulties: dict[str, Rate]
    looks: dict[str, Rate]
    precision: Precision
    relative_errors: RelativeErrors | None
    curve_errors: RelativeErrors | None
    absent_values: AbsentValues
    stability: Stability
    mean_latency_s: float | None
    cost_per_item_usd: float | None
    steps_per_reply: float | None  # An accepted baseline keeps no steps.
    position: int  # among the reports as they were given, from 0
    dataset_items: int
    probe: str | None
    settings: dict[str, Any] | None
    setting_files: dict[str, str]
    causes: Causes | None  # An accepted baseline keeps none.
    caveats: list[str]
    gate_cautions: list[str]


class ItemAnswers(TypedDict):
    """Of several repeats, `status` and `answers` are those of the first that failed."""

    id: str
    pass_share: Count
    status: Status
    answers: dict[str, float | str | None]


class ChangedItem(TypedDict):
    id: str
    family: str
    truth: dict[str, float | str | None]
    first: ItemAnswers
    second: ItemAnswers


class Pair(PairedTest):
    """`first` was given before `second`. `lost` items pass for `first` and fail for `second`. `p` is two-sided."""

    first: str
    second: str
    p_holm: float
    precision: ErrorRatio | None  # the second's errors over the first's
    same_replies: bool  # Both runs were made from one recording, at least in part.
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
    choice: Choice
    suspect_truths: list[SuspectTruth]


def compare_reports(
    reports: Sequence[Report], sources: Sequence[str] | None = None, *, within: float = DEFAULT_MARGIN
) -> Comparison:
    """Ranks the runs on the items that all answered, and tests each against those given after it.

    `sources` name the reports in errors. `within` is how many points behind the best the run to choose may be.
    """
    if not reports:
        raise PlotChainError("there is no report to compare")
    sources = sources or [f"report {number}" for number in range(1, len(reports) + 1)]
    margin = read(Margin, given_as_keywords({"within": within}, options_of(Margin)))
    shared = shared_items(reports, sources)
    names = run_names(reports)
    pairs = _pairs(reports, names)
    are_independent = bool(pairs) and not any(pair["same_replies"] for pair in pairs)
    positions = range(len(reports))
    standings = [_standing(names[position], position, reports[position], shared[position]) for position in positions]
    standings.sort(key=lambda run: _rank(shared[run["position"]], shared[0]))
    return {
        "format": FORMAT,
        "dataset": public_dataset(reports[0]["dataset"]),
        "policy": reports[0]["policy"],
        "leaderboard": standings,
        "pairs": pairs,
        "choice": Contest(_contenders(names, reports), margin.within).choice(),
        "suspect_truths": suspect_truths(shared) if are_independent else [],
    }


def _contenders(names: Sequence[str], reports: Sequence[Report]) -> list[Contender]:
    """A probe or a mixed take is nothing that one could buy, so those count only if there is no other run."""
    runs = list(map(Contender, names, reports))
    return [run for run in runs if not (run.report["probe"] or ownership.doubts(run.report))] or runs


def shared_items(reports: Sequence[Report], sources: Sequence[str]) -> list[list[ItemEntry]]:
    """For each run, its rows of the items that every run answered, in one order. Raises if they cannot be compared."""
    for report, source in zip(reports, sources, strict=True):
        check_comparable(reports[0], report, sources[0], source, side_by_side=True)
        for doubt in coverage.chosen_by_results(report):
            raise PlotChainError(printable(f"{source}: cannot be compared: {doubt}"))
    partners = [
        {first["id"]: own for first, own in both_answered(pair_items(reports[0]["items"], report["items"]).pairs)}
        for report in reports
    ]
    ids = [item_id for item_id in partners[0] if all(item_id in found for found in partners)]
    fewest = min(report["totals"]["items"]["total"] for report in reports)
    if len(ids) < LEAST_SHARED * fewest:
        raise PlotChainError(
            printable(
                f"{', '.join(sources)}: cannot be compared: they share only {len(ids):,} answered items, and the "
                f"smallest run has {fewest:,}. Run them on one selection, such as the same --sample=N"
            )
        )
    return [[found[item_id] for item_id in ids] for found in partners]


def _rank(items: Sequence[ItemEntry], reference: Sequence[ItemEntry]) -> tuple[float, float]:
    """More passes lead, and then smaller errors."""
    errors = error_ratio(list(map(Match, items, reference)))
    return -round(rates.item_rate(items)["passed"], _DIGITS_THAT_RANK), errors["ratio"] if errors else 1


def pair_of(comparison: Comparison, one: Standing, other: Standing) -> Pair:
    return next(pair for pair in comparison["pairs"] if {pair["first"], pair["second"]} == {one["name"], other["name"]})


def run_names(reports: Sequence[Report]) -> list[str]:
    names = list(map(run_name, reports))
    times = Counter(names)
    return [name if times[name] == 1 else f"{name} [{number}]" for number, name in enumerate(names, start=1)]


def _standing(name: str, position: int, report: Report, shared: Sequence[ItemEntry]) -> Standing:
    items = report["items"]
    steps = [len(reply["trace"]) for reply in replies_of(items)]
    return {
        "name": name,
        "model": report["model"],
        "take": report["take"],
        "complete": report["complete"],
        "totals": rates.totals(items),
        "shared": rates.item_rate(shared),
        "families": rates.grouped(items, "family", rates.item_rate),
        "family_fields": {family: totals["final_fields"] for family, totals in report["families"].items()},
        "difficulties": rates.grouped(items, "difficulty", rates.item_rate),
        "looks": rates.grouped(items, "look", rates.item_rate),
        "precision": precision(items),
        "relative_errors": relative_errors.of_numbers(items),
        "curve_errors": relative_errors.of_curves(items),
        "absent_values": absent_values(items),
        "stability": stability(items),
        "mean_latency_s": report["latency"]["mean_s"],
        "cost_per_item_usd": cost_per_item(report),
        "steps_per_reply": fmean(steps) if steps else None,
        "position": position,
        "dataset_items": report["dataset"]["items"],
        "probe": report["probe"],
        "settings": report["settings"],
        "setting_files": report["setting_files"],
        "causes": report["diagnosis"]["totals"] if report["kind"] == "report" else None,
        "caveats": [caveat["message"] for caveat in report["caveats"]],
        "gate_cautions": report["gate"]["cautions"] if report["gate"] else [],
    }


def _pairs(reports: Sequence[Report], names: Sequence[str]) -> list[Pair]:
    compared = list(combinations(range(len(reports)), 2))
    matches = [both_answered(pair_items(reports[new]["items"], reports[old]["items"]).pairs) for old, new in compared]
    p_values = [paired.p_different(list(map(paired.outcomes_of, pairs))) for pairs in matches]
    adjusted = paired.holm(p_values)
    # Holm's procedure ends at this level, so intervals at the same level agree with its verdicts.
    level = FALSE_ALARMS / max(1, sum(p > FALSE_ALARMS for p in adjusted))
    found: list[Pair] = []
    for (old, new), pairs, p, p_holm in zip(compared, matches, p_values, adjusted, strict=True):
        outcomes = list(map(paired.outcomes_of, pairs))
        change = paired.drop_test(outcomes, level / 2)
        dataset_changes = coverage.dataset_changes(reports[new], reports[old])
        found.append(
            {
                "first": names[old],
                "second": names[new],
                "items": change["items"],
                "lost": change["lost"],
                "gained": change["gained"],
                "change_points": change["change_points"],
                "ci95_points": change["ci95_points"],
                "confidence": change["confidence"],
                "p": p,
                "p_holm": p_holm,
                "significant": p_holm <= FALSE_ALARMS,
                "precision": error_ratio(pairs, two_sided=True),
                "same_replies": ownership.share_replies(reports[new], reports[old]),
                "setting_changes": setting_changes(reports[new], reports[old]),
                "dataset_changes": dataset_changes if any(dataset_changes.values()) else None,
                "lost_items": [_changed_item(pair) for pair in pairs if paired.outcomes_of(pair).change < 0],
                "gained_items": [_changed_item(pair) for pair in pairs if paired.outcomes_of(pair).change > 0],
            }
        )
    return found


def _changed_item(pair: ItemPair) -> ChangedItem:
    return {
        "id": pair.now["id"],
        "family": pair.now["family"],
        "truth": {name: brief(field["truth"]) for name, field in pair.now["fields"].items()},
        "first": _answers(pair.before),
        "second": _answers(pair.now),
    }


def _answers(item: ItemEntry) -> ItemAnswers:
    answers = {name: brief(field["answer"]) for name, field in item["fields"].items()}
    return {"id": item["id"], "pass_share": rates.pass_share(item) or 0, "status": item["status"], "answers": answers}
