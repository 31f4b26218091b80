"""A verdict from the first items of a run: a regression is shown, or every limit in force is ruled out."""

from statistics import fmean

from plotchain._util.text import counted
from plotchain.reporting import paired
from plotchain.reporting.entries import attempts, is_answered, passes_at_best
from plotchain.reporting.error_ratio import p_ratio_above, p_ratio_below
from plotchain.reporting.gate import changes
from plotchain.reporting.gate.limits import GateLimits
from plotchain.reporting.pairing import ItemPair, pair_items
from plotchain.reporting.schema import Report
from plotchain.reporting.sequential import is_shown_above, looks

# The last look has the usual gate's chances of a false alarm, and all the earlier ones together this share more.
_SHARE_OF_THE_EARLY_LOOKS = 0.3
_ALPHA_OF_SMALL_ERRORS = 0.05
# Of passing a true drop at the last look. With the bets of the earlier ones, that stays within 5%.
_ALPHA_OF_THE_LAST_LOOK = 0.03


def _pairs(report: Report, baseline: Report) -> list[ItemPair]:
    """Also those that lack a reply now, which count as exactly right."""
    return [pair for pair in pair_items(report["items"], baseline["items"]).pairs if is_answered(pair.before)]


def regressions(report: Report, baseline: Report, limits: GateLimits, of: int) -> list[str]:
    """Only what a test shows. A part of the items cannot break a limit that holds for them all."""
    pairs = _pairs(report, baseline)
    share = _SHARE_OF_THE_EARLY_LOOKS / max(1, len(looks(of)) - 1)
    evidence = changes.run_tests(pairs, share)
    has_larger_errors = limits.max_error_ratio is not None and (
        p_ratio_above(pairs, limits.max_error_ratio) <= share * paired.ALPHA_OF_95_PERCENT
    )
    return changes.drops(evidence, GateLimits(max_error_ratio=limits.max_error_ratio if has_larger_errors else None))


def is_decided(report: Report, baseline: Report, limits: GateLimits, of: int) -> bool:
    """Whether more items are of no use. If only a reply is missing, the next run need buy that one alone."""
    return bool(regressions(report, baseline, limits, of)) or not _not_ruled_out(report, baseline, limits)


def gaps_before_the_end(report: Report, baseline: Report, limits: GateLimits) -> list[str]:
    open_questions = _not_ruled_out(report, baseline, limits)
    if not open_questions:
        return []
    return [f"the run ended early, and leaves open {' and '.join(open_questions)}: run it again with these limits"]


def _not_ruled_out(report: Report, baseline: Report, limits: GateLimits) -> list[str]:
    """What stands in the way of an early pass, even if every missing reply is right."""
    pairs = _pairs(report, baseline)
    open_questions = changes.drops(changes.run_tests(pairs), limits)
    item_changes = [paired.outcomes_of(pair).change for pair in pairs]
    points = min(points for points in (limits.early_stop, limits.max_drop) if points is not None)
    has_unexplained_drop = bool(pairs) and changes.is_large_drop(-100 * fmean(item_changes), limits)
    if has_unexplained_drop or not is_shown_above(item_changes, -points / 100, lowest_possible=-1):
        open_questions.append(f"a drop of {points:g} points")
    if limits.max_error_ratio and p_ratio_below(pairs, limits.max_error_ratio) > _ALPHA_OF_SMALL_ERRORS:
        open_questions.append(f"errors of {limits.max_error_ratio:g} times the baseline's")
    shares = [fmean(map(passes_at_best, attempts(item))) for item in report["items"]]
    if limits.min_pass_rate and not is_shown_above(shares, limits.min_pass_rate / 100, lowest_possible=0):
        open_questions.append(f"a pass rate below {limits.min_pass_rate:g}%")
    return open_questions


def gaps_at_the_end(report: Report, baseline: Report, limits: GateLimits) -> list[str]:
    """With every item asked, a net loss passes only if it is clearly smaller than the drop that was to be ruled out."""
    points = limits.early_stop
    pairs = _pairs(report, baseline) if points else []
    if not (points and pairs):
        return []
    change = paired.drop_test([paired.outcomes_of(pair) for pair in pairs], _ALPHA_OF_THE_LAST_LOOK)
    if change["change_points"] >= 0 or change["ci95_points"][0] > -points:
        return []
    return [
        f"{counted(len(pairs), 'item')} cannot rule out a drop of {points:g} points: run again with more --repeats, or "
        "without --early-stop for the usual gate, which reuses these replies"
    ]
