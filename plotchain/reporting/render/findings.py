"""What a report says, in sentences. They are plain text: each kind of page escapes them in its own way."""

from collections import Counter
from collections.abc import Iterable

from plotchain._util.text import counted, dollars, percent
from plotchain.reporting.naming import EXPERIMENT, run_name
from plotchain.reporting.render import wording
from plotchain.reporting.render.opening import USUAL_POLICY, dataset_name
from plotchain.reporting.render.verdict import gate as gate
from plotchain.reporting.render.verdict import recording_days
from plotchain.reporting.render.wording import options_named, scale_name, status_word
from plotchain.reporting.schema import Causes, Cost, ItemEntry, Rate, Report, Status, Totals

_MANY = 0.02
_PROBLEMS_SHOWN = 3
_FLAKY_SHOWN = 5
_OUTGROWN_RATE = 0.97
_FEWEST_TO_OUTGROW = 30
_RARE_CAUSES = ("invented", "format")
_PROBE_NOTES = {
    wording.NO_IMAGE: "no picture was sent: every answer is a guess from the question alone",
    "given-checkpoints": "the prompts gave the true reads, so this run tests calculation and not reading",
}
_REMEDIES: dict[Status, str] = {
    "truncated": "raise --max-output-tokens or lower --reasoning-effort, in a new --take",
    "empty": "thinking may have used up the cap; raise --max-output-tokens in a new --take",
    "refused": "see their text and the provider's content filter",
    "unparsable": "try --structured-output in a new --take",
}


def title(report: Report) -> str:
    model = run_name(report)
    if report["answered_by"]:
        model += f", answered by {report['answered_by']},"
    return f"{model} on {dataset_name(report['dataset'])}"


def headline(report: Report) -> list[tuple[str, Rate, Rate | None]]:
    """Name, rate and blind floor."""
    floors = _main_rates(report["blind_floor"]) if report["blind_floor"] else {}
    shown = _main_rates(report["totals"])
    if report["probe"] == "given-checkpoints":
        shown["derived fields"] = report["diagnosis"]["totals"]["derived_fields"]
    return [(name, rate, floors.get(name)) for name, rate in shown.items()]


def _main_rates(totals: Totals) -> dict[str, Rate]:
    return {
        "items": totals["items"],
        "all fields": totals["fields"],
        "final fields": totals["final_fields"],
        "checkpoints": totals["checkpoint_fields"],
    }


def cause_counts(found: Causes, probe: str | None) -> Counter[str]:
    counts: Counter[str] = Counter()
    for cause in ("perception", "reasoning", "both", "no_answer", "invented", "format"):
        counts[wording.shown_cause(cause, probe)] += found[cause]
    if probe != wording.NO_IMAGE:
        counts["wrong_reads"] = found["right_on_wrong_reads"]
    return counts


def causes(report: Report) -> str:
    counts = cause_counts(report["diagnosis"]["totals"], report["probe"])
    lucky = f"; right on wrong reads: {counts.pop('wrong_reads')}" if "wrong_reads" in counts else ""
    shown = (f"{n} {wording.cause_word(cause)}" for cause, n in counts.items() if n or cause not in _RARE_CAUSES)
    return f"missed fields: {', '.join(shown)}{lucky}"


def probe_note(probe: str | None) -> list[str]:
    return [_PROBE_NOTES[probe]] if probe in _PROBE_NOTES else []


def measures(report: Report) -> list[str]:
    """Beyond pass and fail. What a run has nothing to say about is left out."""
    lines, sizes, stability = [], report["precision"], report["stability"]
    if sizes["fields"]:
        lines.append(
            f"errors, in tolerances: median {wording.error_size(sizes['median_error'])}, "
            f"90th percentile {wording.error_size(sizes['p90_error'])}, bias {wording.bias(sizes['bias'])}"
        )
        rates = (f"{scale_name(step['scale'])}x {step['items']:.0%}" for step in sizes["pass_rates"])
        lines.append(f"items passed at other tolerances: {', '.join(rates)}")
    if mistakes := {kind: n for kind, n in report["diagnosis"]["totals"]["mistakes"].items() if n}:
        lines.append(
            f"wrong numbers agree with: {', '.join(f'{n} {kind}' for kind, n in mistakes.items())}".replace("_", " ")
        )
    invented, abstained = report["absent_values"]["invented"], report["absent_values"]["abstained"]
    if invented["total"] or abstained["count"]:
        made_up = ""
        if invented["total"]:
            made_up = f"invented {invented['count']} of {counted(invented['total'], 'absent value')}; "
        lines.append(f"{made_up}abstained on {abstained['count']} of {counted(abstained['total'], 'shown value')}")
    if stability["repeats"] > 1:
        flaky = stability["flaky"]
        names = f": {wording.first_few(flaky, _FLAKY_SHOWN)}" if flaky else ""
        lines.append(
            f"{stability['repeats']} repeats: mean {percent(stability['mean_pass_rate'])}, "
            f"every time {percent(stability['pass_every_time']['rate'])}; {len(flaky)} flaky{names}"
        )
    if experiment := [name for name in EXPERIMENT if name in (report["settings"] or {})]:
        lines.append(f"sent with: {options_named(experiment)}")
    return lines


def facts(report: Report) -> list[str]:
    """Where the replies came from, what became of them, and what they took."""
    statuses = ", ".join(f"{number} {status_word(status)}" for status, number in report["replies"].items())
    bare = percent(report["strict_json"]["rate"])
    whose = "the dataset's own" if report["policy"] == USUAL_POLICY else f"policy {report['policy']}"
    scoring = f"tolerances: {whose}; replies in bare JSON, which is not required: {bare}"
    return [f"replies: {origin(report)}", statuses, usage(report), scoring]


def origin(report: Report) -> str:
    sources = report["sources"]
    counts = f"{sources['live']} live, {sources['replayed']} replayed"
    if sources["replayed"]:
        counts += f" (recorded {recording_days(report)})"
    if sources["computed"]:
        counts += f", {sources['computed']} {'from a sheet' if report['model'].startswith('answers:') else 'computed'}"
    if report["retries"]:
        counts += f", {counted(report['retries'], 'retry')}"
    return counts


def usage(report: Report) -> str:
    mean = report["latency"]["mean_s"]
    latency = "unknown" if mean is None else f"{mean:.2f} s"
    tokens = report["tokens"]
    used = "unknown" if tokens["input"] is None else f"{tokens['input']:,} in, {tokens['output'] or 0:,} out"
    return f"mean latency {latency}; tokens {used}; cost {cost(report['cost'])}"


def cost(found: Cost) -> str:
    """Of all the replies, and of the failed attempts and unfinished conversations of this run."""
    known = dollars(found["at_least_usd"])
    if found["unpriced_attempts"]:
        return f"at least {known} ({counted(found['unpriced_attempts'], 'failed call')} may have been billed too)"
    if found["usd"] is None or found["unfinished_usd"] is None:
        return f"at least {known}" if found["at_least_usd"] else "unknown"
    this_run = dollars(found["this_run_usd"])
    whole = known if this_run == known else f"{known} ({this_run} in this run)"
    if unfinished := found["unfinished_usd"]:
        return f"{whole}, of which {dollars(unfinished)} for conversations that the next run goes on with"
    return whole


def warnings(report: Report) -> list[str]:
    lines = probe_note(report["probe"]) + troubles(report, report["items"])
    answered = report["totals"]["items"]["total"]
    if unanswered := len(report["items"]) - answered:
        lines.append(f"INCOMPLETE: the rates leave out {counted(unanswered, 'item')} with no reply")
    elif not report["complete"] and report["coverage"]["kind"] != "decided_early":
        kind = "a sample" if report["coverage"]["kind"] == "sample" else "a selection"
        lines.append(f"{kind}: {answered:,} of the dataset's {report['dataset']['items']:,} items")
    if unreadable := report["diagnosis"]["totals"]["format"]:
        lines.append(f"{counted(unreadable, 'value')} missed for their format, not misread: try --structured-output")
    return lines


def troubles(report: Report, items: Iterable[ItemEntry]) -> list[str]:
    """What went wrong on the way to the replies."""
    lines = [f"stopped early: {report['stopped']}"] if report["stopped"] else []
    in_the_verdict = report["gate"]["reasons"] if report["gate"] else []
    lines += [caveat["message"] for caveat in report["caveats"] if caveat["message"] not in in_the_verdict]
    lines += _problems(item["problem"] for item in items if item["problem"])
    return lines + _remedies(report)


def advice(report: Report) -> list[str]:
    passed = report["totals"]["items"]
    outgrown = passed["total"] >= _FEWEST_TO_OUTGROW and (passed["rate"] or 0) >= _OUTGROWN_RATE
    if outgrown and report["dataset"]["suite"] == "v1" and report["model"] != "reference":
        return ["this model has outgrown v1, which cannot rank it: try --suite=v2"]
    return []


def _remedies(report: Report) -> list[str]:
    statuses = report["replies"]
    replies = sum(report["sources"].values())
    return [
        f"{statuses[status]} of {replies} replies are {status_word(status)}: {remedy}"
        for status, remedy in _REMEDIES.items()
        if statuses[status] > _MANY * replies
    ]


def _problems(messages: Iterable[str]) -> list[str]:
    counts = Counter(messages)
    lines = [f"{counted(number, 'item')}: {message}" for message, number in counts.most_common(_PROBLEMS_SHOWN)]
    others = len(counts) - len(lines)
    return [*lines, f"and {counted(others, 'other problem')}"] if others else lines
