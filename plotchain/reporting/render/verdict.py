"""The gate's verdict and its evidence, in sentences."""

from plotchain._util.text import counted, dollars
from plotchain.reporting.entries import replies_of
from plotchain.reporting.render import wording
from plotchain.reporting.render.wording import count
from plotchain.reporting.schema import Change, Gate, Report

_FAMILIES_SHOWN = 3


def gate(report: Report, families_shown: int | None = _FAMILIES_SHOWN) -> list[str]:
    """The verdict with its reasons, and then each test. With `families_shown` None, every family that fell is named."""
    result = report["gate"]
    if result is None:
        return []
    verdict = label(report, result)
    if note := not_asked(report):
        verdict += f" ({note})"
    lines = [f"{verdict}: {'; '.join(result['reasons'])}" if result["reasons"] else verdict]
    return lines + _evidence(result, result["overall"], families_shown) if result["overall"] else lines


def label(report: Report, gate: Gate) -> str:
    verdict = gate["verdict"].upper()
    if gate["verdict"] == "regressed" and gate["baseline"] is None:
        verdict = "FAILED"
    if report["coverage"]["kind"] == "sample":
        judged = gate["overall"]["items"] if gate["overall"] else len(report["items"])
        verdict += f" on a sample of {counted(judged, 'item')}"
    if (early := gate["early_stop"]) and early["asked"] < early["of"]:
        verdict += f" after {early['asked']:,} of {early['of']:,} items"
    return f"gate: {verdict}"


def notes(gate: Gate) -> list[str]:
    """What a reader needs beside the verdict to take it for no more than it is."""
    lines = _early_stop(gate)
    if changed := gate["dataset_changes"]:
        lines.append(f"since the baseline, items: {wording.dataset_changes(changed)}")
    if gate["setting_changes"]:
        lines.append(f"the baseline was recorded with another {wording.options_named(gate['setting_changes'])}")
    if non_answers := gate["lost_to_non_answers"]:
        kinds = ", ".join(f"{number} {wording.status_word(status)}" for status, number in non_answers.items())
        lines.append(f"{sum(non_answers.values())} of the lost items got no answer, rather than a wrong one: {kinds}")
    return lines + gate["cautions"]


def reach(gate: Gate, overall: Change) -> str:
    detectable = gate["detectable_drop_points"]
    items = counted(overall["items"], "item")
    if detectable is None:
        return f"with only {items}, even a large drop can go unnoticed"
    return f"with {items}, the score must drop by {detectable:.1f} points for the gate to notice four times in five"


def _early_stop(gate: Gate) -> list[str]:
    early = gate["early_stop"]
    if early is None or early["asked"] == early["of"]:
        return []
    money = f", and about {dollars(early['saved_usd'])}" if early["saved_usd"] else ""
    lines = [f"stopping early saved {counted(early['of'] - early['asked'], 'item')}{money}"]
    if gate["verdict"] != "pass":
        return lines
    points = min(limit for limit in (early["points"], gate["max_drop"]) if limit is not None)
    ruled_out = [f"a drop of {points:g} points overall"]
    if gate["max_error_ratio"]:
        ruled_out.append(f"errors of {gate['max_error_ratio']:g} times the baseline's")
    if gate["min_pass_rate"]:
        ruled_out.append(f"a pass rate below {gate['min_pass_rate']:g}%")
    left_open = "a smaller drop, or one within a single family or among the absent values"
    return [f"ruled out: {', '.join(ruled_out)}; not ruled out: {left_open}", *lines]


def not_asked(report: Report) -> str | None:
    """Says so if every reply was on record: the model behind the name may have changed since."""
    if report["sources"]["live"] or not report["sources"]["replayed"]:
        return None
    return f"no model was asked; the replies were recorded {recording_days(report)}"


def recording_days(report: Report) -> str:
    replayed = (reply for reply in replies_of(report["items"]) if reply["source"] == "replayed")
    days = sorted({reply["recorded_at"][:10] for reply in replayed if reply["recorded_at"]})
    if not days:
        return "on an unknown date"
    return days[0] if len(days) == 1 else f"{days[0]} to {days[-1]}"


def _evidence(gate: Gate, overall: Change, families_shown: int | None) -> list[str]:
    low, high = overall["ci95_points"]
    lines = [
        f"against {gate['baseline']}: {overall['change_points']:+.1f} points (interval {low:+.1f} to {high:+.1f}), "
        f"{count(overall['lost'])} lost, {count(overall['gained'])} gained",
        f"{'a' if overall['significant'] else 'no'} significant drop overall: p = {overall['p']:.2g}, "
        f"and the one-sided test needs {overall['alpha']:g} or less",
    ]
    if errors := gate["precision"]:
        larger = f"{'' if errors['significant'] else 'not '}significantly larger (one-sided p = {errors['p']:.2g})"
        lines.append(
            f"errors against the baseline's: {wording.error_ratio(errors)}, {larger}{wording.floor_note(errors)}"
        )
    if (invented := gate["invented"]) and invented["lost"]:
        lines.append(
            f"of {counted(invented['items'], 'item')} with an absent value, {count(invented['lost'])} newly got an "
            f"invented one, and {count(invented['gained'])} no longer did"
        )
    lines += _fallen_families(gate, families_shown)
    if gate["unpaired"]:
        lines.append(f"left out, for want of a verdict in the baseline: {counted(gate['unpaired'], 'item')}")
    return [*lines, reach(gate, overall)]


def _fallen_families(gate: Gate, most: int | None) -> list[str]:
    families = gate["families"]
    fallen = sorted((own["p"], name) for name, own in families.items() if own["lost"] > own["gained"])
    if not fallen:
        return []
    significant = sum(own["significant"] for own in families.values())
    names = wording.first_few([f"{name} ({wording.flips(families[name])})" for _, name in fallen], most)
    return [f"{len(fallen)} of {len(families)} families fell, {significant or 'none'} significantly: {names}"]
