"""The verdict: is this run worse than its baseline, or below a floor?"""

from collections import Counter
from collections.abc import Callable, Sequence

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted
from plotchain.models.names import DEFAULT_TAKE
from plotchain.reporting import rates
from plotchain.reporting.pairing import Pair, Pairing, check_comparable, setting_changes
from plotchain.reporting.schema import Attempt, Change, Count, Gate, ItemEntry, Report

FALSE_ALARMS = 0.05
MOST_UNANSWERED_IN_BASELINE = 0.1
# Real reruns of one model have given ratios up to 1.11.
CLEARLY_LARGER_ERRORS = 1.25
_WORST_SHOWN = 3
_ROUNDING = 1e-9


def judge(
    report: Report,
    baseline: Report | None = None,
    *,
    max_drop: float | None = None,
    min_pass_rate: float | None = None,
    max_error_ratio: float | None = None,
) -> Gate:
    """`max_drop` is in points and `min_pass_rate` in percent, both of items."""
    return judge_within(None, report, baseline, max_drop, min_pass_rate, max_error_ratio)


def judge_within(
    dataset_items: Sequence[ItemEntry] | None,
    report: Report,
    baseline: Report | None,
    max_drop: float | None,
    min_pass_rate: float | None,
    max_error_ratio: float | None,
) -> Gate:
    """`dataset_items` tell a removed item from one that the run did not select. Without them, neither is excused."""
    if max_drop is not None and baseline is None:
        raise PlotChainError("max_drop needs a baseline to drop from")
    if max_error_ratio is not None and baseline is None:
        raise PlotChainError("max_error_ratio needs a baseline to compare errors with")
    gate: Gate = {"verdict": "pass", "reasons": [], "max_drop": max_drop, "min_pass_rate": min_pass_rate}
    gate["max_error_ratio"], gate["cautions"] = max_error_ratio, []
    passing = rates.item_rate(report["items"])
    unanswered = len(report["items"]) - passing["total"]
    gaps = [f"no reply for {counted(unanswered, 'item')}"] if unanswered else []
    gaps += [caveat["message"] for caveat in report.get("caveats", []) if caveat["blocks_gate"]]
    if baseline:
        gaps += _against_baseline(gate, report, baseline, dataset_items)
    level = None if passing["rate"] is None else 100 * passing["rate"]
    if min_pass_rate is not None and level is not None and level < min_pass_rate - _ROUNDING:
        gate["reasons"].append(f"the pass rate of {level:.2f}% is below the floor of {min_pass_rate:g}%")
    if gaps:
        gate["verdict"], gate["reasons"] = "incomplete", gaps
    elif gate["reasons"]:
        gate["verdict"] = "regressed"
    return gate


def run_name(report: Report) -> str:
    variant = [report["take"] if report["take"] != DEFAULT_TAKE else None, report["probe"]]
    return f"{report['model']} ({', '.join(filter(None, variant))})" if any(variant) else report["model"]


def changes(pairs: Sequence[Pair], share: Callable[[Attempt], Count | None] = rates.pass_share) -> list[Count]:
    """For each item that has a share on both sides, how much it rose."""
    shares = ((share(now), share(before)) for now, before in pairs)
    return [now - before for now, before in shares if now is not None and before is not None]


def _against_baseline(
    gate: Gate, report: Report, baseline: Report, dataset_items: Sequence[ItemEntry] | None
) -> list[str]:
    """Fills in the gate, and returns what evidence is lacking."""
    whole = check_comparable(report, baseline, "the baseline", "this run", own_items=dataset_items)
    own, gaps = Pairing.of(report["items"], baseline["items"]), []
    same_dataset = report["dataset"]["sha256"] == baseline["dataset"]["sha256"]
    knows_its_dataset = dataset_items or len(report["items"]) == report["dataset"].get("items")
    removed = len(whole.only_before) if knows_its_dataset and not same_dataset else 0
    if lacking := len(own.only_before) - removed:
        gaps.append(f"this run lacks {lacking:,} of the baseline's items")
    no_verdict = sum(item["passed"] is None for item in baseline["items"])
    if no_verdict > MOST_UNANSWERED_IN_BASELINE * len(baseline["items"]) + _ROUNDING:
        gaps.append(f"the baseline has no verdict for {no_verdict:,} of its {len(baseline['items']):,} items")
    gaps += [f"in the baseline, {c['message']}" for c in baseline.get("caveats", []) if c["blocks_gate"]]
    gate["baseline"] = run_name(baseline)
    gate["setting_changes"] = setting_changes(report, baseline)
    gate["unpaired"] = sum(item["passed"] is not None for item in report["items"]) - len(own.answered)
    if whole.changed or not same_dataset:
        gate["dataset_changes"] = {
            **whole.changes,
            "added": 0 if same_dataset else len(own.only_now),
            "removed": removed,
        }
    if own.answered:
        _add_paired_tests(gate, own.answered)
        gate["reasons"] += _drops(gate)
        gate["cautions"] += _cautions(gate)
    elif not gaps:
        gaps.append("no item has a verdict in both runs")
    return gaps


def _add_paired_tests(gate: Gate, pairs: Sequence[Pair]) -> None:
    from plotchain.reporting import paired

    def change(by_item: Sequence[Count], alpha: float) -> Change:
        lost, gained = paired.lost_and_gained(by_item)
        p = paired.p_worse(lost, gained)
        return {
            "items": len(by_item),
            "lost": lost,
            "gained": gained,
            "change_points": 100 * (gained - lost) / len(by_item),
            "ci95_points": paired.change_interval(lost, gained, len(by_item)),
            "p": p,
            "alpha": alpha,
            "significant": p <= alpha,
        }

    by_item = changes(pairs)
    by_family: dict[str, list[Count]] = {}
    for (item, _), own in zip(pairs, by_item, strict=True):
        by_family.setdefault(item["family"], []).append(own)
    # Weighted Bonferroni: half of the false alarms for the whole, half shared by the families.
    # With one family the two tests are the same test, and need no correction.
    alpha = FALSE_ALARMS / 2 if len(by_family) > 1 else FALSE_ALARMS
    overall = gate["overall"] = change(by_item, alpha)
    families = gate["families"] = {name: change(by_family[name], alpha / len(by_family)) for name in sorted(by_family)}
    dropped = [name for name, family in families.items() if family["lost"] > family["gained"]]
    gate["worst_families"] = sorted(dropped, key=lambda name: (families[name]["p"], name))[:_WORST_SHOWN]
    lost = [item for (item, _), own in zip(pairs, by_item, strict=True) if own < 0]
    gate["lost"] = [item["id"] for item in lost]
    gate["gained"] = [item["id"] for (item, _), own in zip(pairs, by_item, strict=True) if own > 0]
    gate["lost_to_non_answers"] = dict(Counter(filter(None, map(_non_answer, lost))))
    noise = 2 * min(overall["lost"], overall["gained"]) / len(pairs)
    gate["detectable_drop_points"] = paired.detectable_drop(len(pairs), noise, alpha)
    checkpoints = changes(pairs, rates.checkpoint_share)
    gate["checkpoints"] = change(checkpoints, FALSE_ALARMS / 2) if checkpoints else None
    gate["precision"] = paired.error_ratio(pairs)


def _non_answer(item: ItemEntry) -> str | None:
    """Why an item failed, if not by a wrong reading."""
    if item["status"] != "ok":
        return item["status"]
    return "format" if {field["cause"] for field in item.get("fields", {}).values()} - {None} == {"format"} else None


def _drops(gate: Gate) -> list[str]:
    reasons, drop = [], -gate["overall"]["change_points"]
    if gate["overall"]["significant"]:
        reasons.append("the overall drop is significant")
    if collapsed := [name for name, family in gate["families"].items() if family["significant"]]:
        collapsed.sort(key=lambda name: gate["families"][name]["p"])
        more = f" and {len(collapsed) - _WORST_SHOWN} more" if collapsed[_WORST_SHOWN:] else ""
        reasons.append(f"significant drop in {', '.join(collapsed[:_WORST_SHOWN])}{more}")
    if gate["max_drop"] is not None and drop > gate["max_drop"] + _ROUNDING:
        reasons.append(f"the drop of {drop:.2f} points is over the limit of {gate['max_drop']:g}")
    if (limit := gate["max_error_ratio"]) is not None and (ratio := _larger_errors(gate, limit)):
        reasons.append(f"errors are {ratio:.2f} times the baseline's, over the limit of {limit:g}")
    return reasons


def _cautions(gate: Gate) -> list[str]:
    """What the verdict does not rest on, but must not hide."""
    cautions, overall, checkpoints = [], gate["overall"], gate["checkpoints"]
    if gate["detectable_drop_points"] is None and not overall["significant"]:
        seen = f", even this one of {-overall['change_points']:.0f} points" if overall["change_points"] < 0 else ""
        cautions.append(f"too few paired items ({overall['items']:,}) to detect a drop{seen}")
    if gate["max_error_ratio"] is None and (ratio := _larger_errors(gate, CLEARLY_LARGER_ERRORS)):
        cautions.append(f"errors are {ratio:.2f} times the baseline's (--max-error-ratio would fail this)")
    if checkpoints and checkpoints["significant"]:
        cautions.append(f"items with all checkpoints right fell by {-checkpoints['change_points']:.1f} points")
    return cautions


def _larger_errors(gate: Gate, limit: float) -> float | None:
    errors = gate["precision"]
    return errors["ratio"] if errors and errors["significant"] and errors["ratio"] > limit else None
