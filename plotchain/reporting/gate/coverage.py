"""Does the run cover what it is judged on? Each gap ends with what would settle it."""

from collections.abc import Sequence

from plotchain._util.text import counted
from plotchain.reporting.entries import answered, is_answered
from plotchain.reporting.pairing import dataset_keys, pair_items
from plotchain.reporting.schema import DatasetChanges, ItemKey, Report

_ROUNDING = 1e-9
LARGEST_SHARE_UNCOMPARED = 0.1
_NEW_BASELINE = "run the baseline's model on these items, and `plotchain accept` its report"


def chosen_by_results(report: Report) -> list[str]:
    if report["coverage"]["kind"] != "earlier_results":
        return []
    return ["earlier results chose these items, so their pass rate means nothing: run again without --lf or --sw"]


def missing_replies(report: Report) -> list[str]:
    unanswered = len(report["items"]) - len(answered(report["items"]))
    if not unanswered:
        return []
    remedy = "run again without --replay" if report["replay"] else "run the same command again"
    if report["model"].startswith("answers:"):
        remedy = "answer them on the sheet, and run the same command again"
    return [f"no reply for {counted(unanswered, 'item')}: {remedy}"]


def gaps_against(report: Report, baseline: Report) -> list[str]:
    """None of these depends on this run's replies, so they can be found before the first call."""
    gaps = []
    changes = dataset_changes(report, baseline)
    own = pair_items(report["items"], baseline["items"])
    if lacking := _not_selected(report, baseline):
        gaps.append(
            f"this run lacks {lacking:,} of the baseline's items: select them too, or use --sample=N for a cheaper run"
        )
    outdated = changes["changed"] + changes["removed"]
    if _is_too_many(outdated, len(baseline["items"])):
        gaps.append(
            f"{outdated:,} of the baseline's {len(baseline['items']):,} items were changed or removed: {_NEW_BASELINE}"
        )
    no_verdict = sum(not is_answered(pair.before) for pair in own.pairs)
    left_out = no_verdict + left_out_of(baseline, own.only_now)
    if _is_too_many(left_out, len(report["items"])):
        gaps.append(
            f"the baseline has no verdict for {left_out:,} of this run's {len(report['items']):,} items: "
            f"select only its items, or {_NEW_BASELINE}"
        )
    if no_verdict == len(own.pairs) and not gaps:
        gaps.append(f"no item has a verdict in both runs: {_NEW_BASELINE}")
    return gaps


def dataset_changes(report: Report, baseline: Report) -> DatasetChanges:
    """Since the baseline was made. An item that either run merely did not select is neither added nor removed."""
    whole = pair_items(dataset_keys(report), baseline["items"])
    if report["dataset"]["sha256"] == baseline["dataset"]["sha256"]:
        return {"added": 0, "changed": len(whole.changed), "removed": 0}
    new = pair_items(report["items"], baseline["items"]).only_now
    knows_its_dataset = report["coverage"]["unselected"] is not None
    return {
        "added": len(new) - left_out_of(baseline, new),
        "changed": len(whole.changed),
        "removed": len(whole.only_before) if knows_its_dataset else 0,
    }


def _not_selected(report: Report, baseline: Report) -> int:
    """The baseline's items that are in the run's dataset but not in the run. A sample stands for those it left out."""
    represented: list[ItemKey] = [*report["items"], *report["coverage"]["unsampled"]]
    absent = pair_items(represented, baseline["items"]).only_before
    return left_out_of(report, absent)


def left_out_of(report: Report, absent: Sequence[ItemKey]) -> int:
    """How many of these items, which the run does not have, were in its dataset all the same."""
    coverage = report["coverage"]
    if coverage["unselected"] is None:
        return min(len(absent), report["dataset"]["items"] - len(report["items"]))
    pairing = pair_items(absent, coverage["unselected"] + coverage["unsampled"])
    return len(pairing.pairs) + len(pairing.changed)


def _is_too_many(part: int, whole: int) -> bool:
    return part > LARGEST_SHARE_UNCOMPARED * whole + _ROUNDING
