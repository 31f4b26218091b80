"""Is anything clearly worse than in the baseline, and is any large drop left unexplained?"""

from collections import Counter
from collections.abc import Callable, Sequence

from plotchain._util.text import counted
from plotchain.reporting import paired
from plotchain.reporting.entries import answered, is_answered, passes_at_best
from plotchain.reporting.error_ratio import error_ratio
from plotchain.reporting.gate import coverage
from plotchain.reporting.gate.limits import LARGEST_UNEXPLAINED_DROP, GateLimits
from plotchain.reporting.naming import run_name, setting_changes
from plotchain.reporting.pairing import ItemPair, both_answered, pair_items
from plotchain.reporting.schema import Attempt, Change, Evidence, FieldEntry, ItemEntry, Report, no_evidence

# The chances of a false alarm. The test of errors adds little to them, since its ratio must also pass a limit.
ALPHA_OF_THE_WHOLE = paired.ALPHA_OF_95_PERCENT
ALPHA_OF_ALL_GROUPS = 0.015
_WORST_SHOWN = 3
_ROUNDING = 1e-9
_FEWEST_ITEMS_FOR_A_PROOF = 6
_REPEATS_ADVISED = 3


def find_evidence(report: Report, baseline: Report) -> Evidence:
    pairs = both_answered(pair_items(report["items"], baseline["items"]).pairs)
    evidence = run_tests(pairs)
    evidence["baseline"] = run_name(baseline)
    evidence["setting_changes"] = setting_changes(report, baseline)
    evidence["unpaired"] = len(answered(report["items"])) - len(pairs)
    changes = coverage.dataset_changes(report, baseline)
    evidence["dataset_changes"] = changes if any(changes.values()) else None
    lost = [pair.now for pair in pairs if paired.outcomes_of(pair).change < 0]
    evidence["lost"] = [item["id"] for item in lost]
    evidence["gained"] = [pair.now["id"] for pair in pairs if paired.outcomes_of(pair).change > 0]
    evidence["lost_to_non_answers"] = dict(Counter(filter(None, map(_non_answer, lost))))
    if overall := evidence["overall"]:
        noise = 2 * min(overall["lost"], overall["gained"]) / len(pairs)
        evidence["detectable_drop_points"] = paired.detectable_drop(len(pairs), noise, overall["alpha"])
    with_checkpoints = _having(pairs, lambda field: field["checkpoint"])
    evidence["checkpoints"] = _test(with_checkpoints, ALPHA_OF_THE_WHOLE, _checkpoints_pass)
    return evidence


def run_tests(pairs: Sequence[ItemPair], share: float = 1) -> Evidence:
    """The tests that can fail the gate, with a `share` of their usual chances of a false alarm."""
    by_family: dict[str, list[paired.Outcomes]] = {}
    for pair in pairs:
        by_family.setdefault(pair.now["family"], []).append(paired.outcomes_of(pair))
    with_absent_values = _having(pairs, _is_absent_value)
    # Bonferroni's correction. A lone family is the whole, and its test must say the same.
    groups = len(by_family) if len(by_family) > 1 else 0
    if with_absent_values:
        groups += 1
    alpha_of_the_whole = share * ALPHA_OF_THE_WHOLE
    alpha_of_a_group = share * ALPHA_OF_ALL_GROUPS / max(1, groups)
    alpha_of_a_family = alpha_of_a_group if len(by_family) > 1 else alpha_of_the_whole
    families = {name: paired.drop_test(by_family[name], alpha_of_a_family) for name in sorted(by_family)}
    fallen = [name for name, family in families.items() if family["lost"] > family["gained"]]

    evidence = no_evidence()
    evidence["overall"] = _test(pairs, alpha_of_the_whole)
    evidence["families"] = families
    evidence["worst_families"] = sorted(fallen, key=lambda name: families[name]["p"])[:_WORST_SHOWN]
    evidence["invented"] = _test(with_absent_values, alpha_of_a_group, _invents_nothing)
    evidence["precision"] = error_ratio(pairs)
    return evidence


def _test(pairs: Sequence[ItemPair], alpha: float, passes: Callable[[Attempt], bool] = passes_at_best) -> Change | None:
    return paired.drop_test([paired.outcomes_of(pair, passes) for pair in pairs], alpha) if pairs else None


def _having(pairs: Sequence[ItemPair], kind: Callable[[FieldEntry], bool]) -> list[ItemPair]:
    return [pair for pair in pairs if any(map(kind, pair.before["fields"].values()))]


def _is_absent_value(field: FieldEntry) -> bool:
    return field["truth"] is None and not field["checkpoint"]


def _invents_nothing(attempt: Attempt) -> bool:
    return all(field["answer"] is None for field in attempt["fields"].values() if _is_absent_value(field))


def _checkpoints_pass(attempt: Attempt) -> bool:
    return all(field["passed"] for field in attempt["fields"].values() if field["checkpoint"])


def _non_answer(item: ItemEntry) -> str | None:
    """Why an item failed, if not by a wrong reading."""
    if item["status"] != "ok":
        return item["status"]
    causes = {field["cause"] for field in item["fields"].values() if field["cause"]}
    return "format" if causes == {"format"} else None


def regressions(report: Report, baseline: Report, evidence: Evidence, limits: GateLimits) -> list[str]:
    """Those that would hold even if every missing reply were exactly right."""
    if not coverage.missing_replies(report):
        return drops(evidence, limits)
    pairs = pair_items(report["items"], baseline["items"]).pairs
    at_best = run_tests([pair for pair in pairs if is_answered(pair.before)])
    return [f"{drop}, even if the missing replies all pass" for drop in drops(at_best, limits)]


def drops(evidence: Evidence, limits: GateLimits) -> list[str]:
    overall = evidence["overall"]
    if overall is None:
        return []
    reasons = []
    if overall["significant"]:
        reasons.append("the overall drop is significant")
    families = evidence["families"]
    collapsed = sorted((family["p"], name) for name, family in families.items() if family["significant"])
    if collapsed and len(families) > 1:
        names = ", ".join(name for _, name in collapsed[:_WORST_SHOWN])
        more = f" and {len(collapsed) - _WORST_SHOWN} more" if len(collapsed) > _WORST_SHOWN else ""
        reasons.append(f"significant drop in {names}{more}")
    if evidence["invented"] and evidence["invented"]["significant"]:
        reasons.append("significantly more values are invented that the plots do not show")
    drop = -overall["change_points"]
    if limits.max_drop is not None and drop > limits.max_drop + _ROUNDING:
        reasons.append(f"the drop of {drop:.2f} points is over the limit of {limits.max_drop:g}")
    errors = evidence["precision"]
    if errors and limits.max_error_ratio and errors["significant"] and errors["ratio"] > limits.max_error_ratio:
        bound = "at least " if errors["medians_under_floor"] else ""
        ratio = f"{bound}{errors['ratio']:.2f} times"
        reasons.append(f"errors are {ratio} the baseline's, where --max-error-ratio allows {limits.max_error_ratio:g}")
    return reasons


def is_large_drop(points: float, limits: GateLimits) -> bool:
    """Too large to pass without a proof either way. `--max-drop` replaces this limit."""
    return limits.max_drop is None and points > LARGEST_UNEXPLAINED_DROP + _ROUNDING


def unexplained_drop(report: Report, evidence: Evidence, limits: GateLimits) -> list[str]:
    overall = evidence["overall"]
    if overall is None or overall["significant"] or not is_large_drop(-overall["change_points"], limits):
        return []
    drop = -overall["change_points"]
    needed = paired.items_to_show(overall)
    ways = [f"about {needed:,} items"]
    if report["coverage"]["unsampled"]:
        ways = [f"--sample={needed}"]
    if overall["items"] >= _FEWEST_ITEMS_FOR_A_PROOF:
        ways.append(f"--repeats={_REPEATS_ADVISED * report['stability']['repeats']}")
    return [
        f"the pass rate fell by {drop:.1f} points, which on {counted(overall['items'], 'item')} may be chance or not: "
        f"run again with {' or '.join(ways)}, or allow such a drop with --max-drop=POINTS"
    ]


def cautions(evidence: Evidence) -> list[str]:
    """What cannot fail the gate, but explains a run."""
    checkpoints = evidence["checkpoints"]
    if checkpoints and checkpoints["significant"]:
        return [f"items with all checkpoints right fell by {-checkpoints['change_points']:.1f} points"]
    return []
