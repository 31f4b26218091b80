"""The gate passes only when four things are shown.

1. The replies are this candidate's. Otherwise the verdict is `incomplete`.
2. The run covers what it is judged on. Otherwise it is `incomplete`, unless the rest already shows a regression.
3. Nothing is clearly worse. Otherwise it is `regressed`.
4. No large drop is left unexplained. Otherwise it is `incomplete`.

pytest, `evaluate` and `judge` all get their verdict here. `accept` and `compare` ask for the first two.
"""

from dataclasses import replace
from statistics import fmean

from plotchain._util.options import given_as_keywords, options_of
from plotchain.reporting.entries import attempts, passes_at_best
from plotchain.reporting.gate import coverage, ownership
from plotchain.reporting.gate.limits import DEFAULT_MAX_ERROR_RATIO, GateLimits
from plotchain.reporting.pairing import check_comparable
from plotchain.reporting.schema import EarlyStop, Gate, Report, Verdict, no_evidence

_ROUNDING = 1e-9


def judge(
    report: Report,
    baseline: Report | None = None,
    *,
    max_drop: float | None = None,
    min_pass_rate: float | None = None,
    max_error_ratio: float | None = DEFAULT_MAX_ERROR_RATIO,
) -> Gate:
    """The gate's verdict on a report. `max_drop` is in points and `min_pass_rate` in percent, both of items."""
    keywords = {"max_drop": max_drop, "min_pass_rate": min_pass_rate}
    if max_error_ratio != DEFAULT_MAX_ERROR_RATIO:
        keywords["max_error_ratio"] = max_error_ratio
    limits = GateLimits.read(given_as_keywords(keywords, options_of(GateLimits)), has_baseline=baseline is not None)
    early_stop = report["gate"]["early_stop"] if report["gate"] else None
    if early_stop and report["coverage"]["kind"] == "decided_early":
        # Its results decided where this run ended, so it cannot be judged as if it were a sample of that size.
        return judge_within(replace(limits, early_stop=early_stop["points"]), report, baseline, early_stop["of"])
    return judge_within(limits, report, baseline)


def judge_within(limits: GateLimits, report: Report, baseline: Report | None, of: int | None = None) -> Gate:
    """`of` is the number of items that were selected, where the report holds only the first of them."""
    selected = of or len(report["items"])
    is_early = selected > len(report["items"])
    doubts = doubts_about(report)
    gaps = coverage.missing_replies(report)
    regressions = [] if is_early else below_the_floor(report, limits)
    unexplained = []
    cautions = []
    evidence = no_evidence()
    if baseline:
        from plotchain.reporting.gate import changes, early  # They load scipy, which a floor alone does not need.

        check_comparable(report, baseline, "this run", "the baseline")
        doubts += ownership.doubts_against(report, baseline)
        gaps += ownership.failing_since_resumed(report, baseline)
        gaps += coverage.gaps_against(report, baseline)
        evidence = changes.find_evidence(report, baseline)
        cautions = changes.cautions(evidence)
        if is_early:
            regressions += early.regressions(report, baseline, limits, selected)
            unexplained = early.gaps_before_the_end(report, baseline, limits)
        else:
            regressions += changes.regressions(report, baseline, evidence, limits)
            unexplained = changes.unexplained_drop(report, evidence, limits) or early.gaps_at_the_end(
                report, baseline, limits
            )
    elif is_early or limits.min_pass_rate is None:
        gaps.append("there is nothing to judge the run by: give a baseline, or min_pass_rate for a whole run")

    verdict: Verdict
    if regressions and not doubts:
        verdict = "regressed"
        reasons = regressions
    else:
        reasons = doubts + gaps + unexplained
        verdict = "incomplete" if reasons else "pass"
    return {
        "verdict": verdict,
        "reasons": reasons,
        "cautions": cautions,
        "early_stop": _early_stop(report, limits, selected),
        "max_drop": limits.max_drop,
        "min_pass_rate": limits.min_pass_rate,
        "max_error_ratio": limits.max_error_ratio if baseline else None,
        **evidence,
    }


def _early_stop(report: Report, limits: GateLimits, selected: int) -> EarlyStop | None:
    if limits.early_stop is None:
        return None
    asked = len(report["items"])
    cost = report["cost"]["usd"]
    saved = None if cost is None else cost / asked * (selected - asked)
    return {"points": limits.early_stop, "asked": asked, "of": selected, "saved_usd": saved}


def doubts_about(report: Report) -> list[str]:
    """Why this run's results say nothing about one model, for better or for worse."""
    return ownership.doubts(report) + coverage.chosen_by_results(report)


def below_the_floor(report: Report, limits: GateLimits) -> list[str]:
    """A reply that is missing counts as a pass here, so that an outage is never called a failure."""
    if limits.min_pass_rate is None or not report["items"]:
        return []
    at_best = 100 * fmean(fmean(map(passes_at_best, attempts(item))) for item in report["items"])
    if at_best >= limits.min_pass_rate - _ROUNDING:
        return []
    bound = "at most " if coverage.missing_replies(report) else ""
    return [f"the pass rate of {bound}{at_best:.2f}% is below the floor of {limits.min_pass_rate:g}%"]
