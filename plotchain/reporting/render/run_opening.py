"""The opening of one run: its result or its gate's verdict in plain words, and what follows from it."""

from plotchain._util.text import counted, percent
from plotchain.reporting import relative_errors
from plotchain.reporting.gate import coverage, ownership
from plotchain.reporting.gate.limits import GateLimits
from plotchain.reporting.gate.verdict import below_the_floor, doubts_about
from plotchain.reporting.naming import run_name
from plotchain.reporting.render import findings, verdict, wording
from plotchain.reporting.render.opening import Mood, Opening, Sentence, as_sentence, never_passed, task
from plotchain.reporting.schema import Change, Gate, Report, Verdict

_MOODS: dict[Verdict, Mood] = {"pass": "good", "regressed": "bad", "incomplete": "unsure"}
_FAMILIES_NAMED = 3
_LARGE_DROP_POINTS = 20
_BUILT_IN = {
    "reference": "PlotChain's built-in reader",
    "blind": "PlotChain's built-in guesser, which never sees the plot",
}


def run_opening(report: Report, path: str = "REPORT") -> Opening:
    """`path` is that of the report, as a command would name it."""
    gate = report["gate"]
    replayed = verdict.not_asked(report)
    if gate:
        conclusion = _gated_conclusion(report, gate)
        evidence = _gated_evidence(report, gate)
        mood = _MOODS[gate["verdict"]]
    else:
        conclusion = f"{run_name(report)} {_result(report)}."
        evidence = _ungated_evidence(report)
        mood = "unsure" if coverage.missing_replies(report) else "neutral"
    return Opening(
        title=findings.title(report),
        asked=_asked(report),
        conclusion=conclusion,
        evidence=evidence,
        next_steps=_gated_steps(report, gate, path) if gate else _ungated_steps(report, path),
        warnings=findings.warnings(report),
        mood=mood,
        verdict=verdict.label(report, gate) if gate else "",
        proviso=f"(A replay of stored replies: {replayed}.)" if replayed else "",
    )


def _asked(report: Report) -> str:
    name = run_name(report)
    known_as = _BUILT_IN.get(report["model"], report["model"] if report["label"] else None)
    who = f"{name} ({known_as})" if known_as else name
    asked = task(who, len(report["items"]), report["dataset"], report["policy"])
    repeats = report["stability"]["repeats"]
    return f"{asked} Each was asked {repeats} times, and counts by its share of passes." if repeats > 1 else asked


def _result(report: Report) -> str:
    items = report["totals"]["items"]
    if not items["total"]:
        return "gave no reply, so there is no result"
    answered = " that got a reply" if coverage.missing_replies(report) else ""
    passed = wording.count(items["passed"])
    return f"passed {passed} of {counted(items['total'], 'item')}{answered} ({percent(items['rate'])})"


def _ungated_evidence(report: Report) -> list[Sentence]:
    sentences = [*_closeness(report), *_weakest_families(report)]
    floor = report["blind_floor"]
    if floor and floor["items"]["total"] and report["model"] != "blind":
        sentences.append(Sentence(f"Guessing without looking at the plots passes {percent(floor['items']['rate'])}."))
    return sentences


def _closeness(report: Report) -> list[Sentence]:
    numbers = relative_errors.of_numbers(report["items"])
    curves = relative_errors.of_curves(report["items"])
    sentences = [Sentence(f"Of the numbers that it gave, {wording.closeness(numbers)}.")] if numbers else []
    if curves:
        sentences.append(Sentence(f"Of its curves, at their worst place, {wording.closeness(curves, 'the axes')}."))
    return sentences


def _weakest_families(report: Report) -> list[Sentence]:
    rates = {name: family["items"] for name, family in report["families"].items() if family["items"]["total"]}
    overall = report["totals"]["items"]["rate"] or 0
    weak = sorted((rate["rate"] or 0, name) for name, rate in rates.items() if (rate["rate"] or 0) < overall)
    links = {
        f"{name} ({wording.count(rates[name]['passed'])} of {rates[name]['total']} passed)": {"family": name}
        for _, name in weak[:_FAMILIES_NAMED]
    }
    return [Sentence(f"Its weakest kinds of plot: {', '.join(links)}.", links)] if links else []


def _ungated_steps(report: Report, path: str) -> list[Sentence]:
    if gaps := coverage.missing_replies(report) + ownership.doubts(report):
        return [Sentence(as_sentence(gap)) for gap in gaps]
    if report["model"] in _BUILT_IN:
        return [Sentence("Test a real model with --model=NAME. Add --dry-run first, to see what it will cost.")]
    steps = [Sentence(as_sentence(advice)) for advice in findings.advice(report)]
    if failing := sum(item["passed"] is False for item in report["items"]):
        steps.append(_look_at(counted(failing, "failing item"), "failing", "to see whether such misses matter to you"))
    if report["probe"]:
        steps.append(Sentence(f"Set this probe beside a usual run: `plotchain compare USUAL.json {path} --out DIR`."))
    elif not doubts_about(report):
        accept = f"`plotchain accept {path}`"
        steps.append(
            Sentence(f"To test later runs against this one, run {accept}, and give them --baseline=baseline.json.")
        )
    return steps or [Sentence("Run all the items for a result that can be compared.")]


def _look_at(items: str, outcome: str, purpose: str) -> Sentence:
    return Sentence(f"Look at the {items}, {purpose}.", {items: {"outcome": outcome}})


def _gated_conclusion(report: Report, gate: Gate) -> str:
    name = run_name(report)
    floor = f"the pass rate of {gate['min_pass_rate'] or 0:g}% that you require"
    baseline = "in the baseline run" if gate["baseline"] == name else f"the baseline, {gate['baseline']}"
    if gate["verdict"] == "incomplete":
        question = f"is worse than {baseline}" if gate["baseline"] else f"reaches {floor}"
        return f"This run cannot tell whether {name} {question}."
    if gate["verdict"] == "pass":
        if gate["baseline"] is None:
            return f"{name} reaches {floor}."
        return f"Nothing shows that {name} reads these plots worse than {baseline}."
    if gate["reasons"] == below_the_floor(report, GateLimits(min_pass_rate=gate["min_pass_rate"])):
        return f"{name} falls short of {floor}."
    return f"{name} reads these plots worse than {baseline}."


def _gated_evidence(report: Report, gate: Gate) -> list[Sentence]:
    overall = gate["overall"]
    result = f"It {_result(report)}"
    if overall and not gate["unpaired"]:
        before = (report["totals"]["items"]["rate"] or 0) - overall["change_points"] / 100
        result += f", where the baseline passed {percent(max(0, before))}"
    sentences = [Sentence(f"{result}.")]
    if overall:
        sentences += [_flips(gate, overall), *_fallen_families(gate), *_never_passed(report, gate)]
    else:
        sentences += _closeness(report)
    if gate["verdict"] == "regressed":
        reasons = "; ".join(gate["reasons"])
        meaning = (
            " An error is how far an answer is from the truth." if gate["precision"] and "error" in reasons else ""
        )
        sentences.append(Sentence(f"Why the gate fails: {reasons}.{meaning}"))
    elif gate["verdict"] == "pass" and overall and report["coverage"]["kind"] != "decided_early":
        sentences.append(Sentence(as_sentence(verdict.reach(gate, overall))))
    return sentences + [Sentence(as_sentence(note)) for note in verdict.notes(gate)]


def _flips(gate: Gate, overall: Change) -> Sentence:
    shared = f"Of the {counted(overall['items'], 'item')} that both answered, " if gate["unpaired"] else ""
    if not (gate["lost"] or gate["gained"]):
        return Sentence(as_sentence(f"{shared}no item has changed its result"))
    lost = counted(len(gate["lost"]), "item")
    gained = counted(len(gate["gained"]), "item")
    links = {f"worse on {lost}": {"outcome": "newly failing"}, f"better on {gained}": {"outcome": "newly passing"}}
    flips = as_sentence(f"{shared}it did {' and '.join(links)}")
    drop = -overall["change_points"]
    if overall["significant"]:
        flips += f" The drop of {drop:.1f} points is significant: chance does not explain it."
    elif drop > 0 and gate["verdict"] == "pass":
        flips += f" Chance can explain the drop of {drop:.1f} points."
    return Sentence(flips, links)


def _fallen_families(gate: Gate) -> list[Sentence]:
    if gate["verdict"] != "regressed" or len(gate["families"]) < 2 or not gate["worst_families"]:
        return []
    links = {name: {"family": name, "outcome": "newly failing"} for name in gate["worst_families"]}
    return [Sentence(f"The kinds of plot that fell most: {', '.join(links)}.", links)]


def _never_passed(report: Report, gate: Gate) -> list[Sentence]:
    unchanged = [name for name, change in gate["families"].items() if change["items"] and not change["lost"]]
    return never_passed([{name: report["families"][name]["items"] for name in unchanged}], {})


def _gated_steps(report: Report, gate: Gate, path: str) -> list[Sentence]:
    if gate["verdict"] == "incomplete":
        return [Sentence(as_sentence(reason)) for reason in gate["reasons"]]
    is_whole = not coverage.missing_replies(report) and report["coverage"]["kind"] == "whole"
    accept = f"make this run the new baseline: `plotchain accept {path}`."
    if gate["verdict"] == "pass":
        steps = [Sentence("Go ahead: the gate has found no reason to hold this run back.")]
        if verdict.not_asked(report):
            steps = [Sentence(f"The stored replies pass. To test the model as it is today, {_ask_again(report)}.")]
        elif is_whole and gate["baseline"]:
            steps.append(Sentence(f"If you switch to it, {accept}"))
        if _catches_only_large_drops(report, gate):
            steps.append(Sentence("To catch smaller drops, test more plots: 450 reliably show a drop of 10 points."))
        return steps + [Sentence(as_sentence(advice)) for advice in findings.advice(report)]
    steps = [Sentence("Do not switch to this model or setup yet."), _look_at_the_regression(report, gate)]
    if is_whole and gate["baseline"] and gate["min_pass_rate"] is None:
        steps.append(Sentence(f"Only if you can live with the loss, {accept}"))
    return steps


def _catches_only_large_drops(report: Report, gate: Gate) -> bool:
    """A run that stopped early has ruled out the drop that its user cares about."""
    if not gate["overall"] or report["coverage"]["kind"] == "decided_early":
        return False
    detectable = gate["detectable_drop_points"]
    return detectable is None or detectable > _LARGE_DROP_POINTS


def _ask_again(report: Report) -> str:
    return ownership.NEW_TAKE + (" and without --replay" if report["replay"] else "")


def _look_at_the_regression(report: Report, gate: Gate) -> Sentence:
    purpose = "to see what went wrong"
    if gate["lost"]:
        return _look_at(f"{counted(len(gate['lost']), 'item')} that got worse", "newly failing", purpose)
    if gate["baseline"] is None:
        failing = sum(item["passed"] is False for item in report["items"])
        return _look_at(counted(failing, "failing item"), "failing", purpose)
    return Sentence(f"Look at the largest errors, {purpose}.", {"largest errors": {"sort": "error"}})
