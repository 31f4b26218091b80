"""What a report says, in sentences. They are plain text: each kind of page escapes them in its own way."""

from collections import Counter
from collections.abc import Iterable

from plotchain._util.text import counted, dollars, percent
from plotchain.reporting.gate import run_name
from plotchain.reporting.schema import Change, Rate, Report, Status, Totals

_MANY = 0.02
_PROBLEMS_SHOWN = 3
_STATUS_WORDS = {"truncated": "cut off", "error": "failed"}
_REMEDIES: dict[Status, str] = {
    "truncated": "raise --max-output-tokens or lower --reasoning-effort, in a new --take",
    "empty": "thinking may have used up the cap; raise --max-output-tokens in a new --take",
    "refused": "see their text and the provider's content filter",
    "unparsable": "try --structured-output in a new --take",
}


def title(report: Report) -> str:
    return f"{run_name(report)} on {report['dataset']['name']}, policy {report['policy']}"


def status_word(status: str) -> str:
    return _STATUS_WORDS.get(status, status)


def fraction(rate: Rate) -> str:
    return f"{rate['passed']}/{rate['total']}"


def interval(rate: Rate) -> str:
    return " to ".join(map(percent, rate["ci95"])) if rate["ci95"] else "n/a"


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


def causes(report: Report) -> str:
    found = report["diagnosis"]["totals"]
    return (
        f"missed fields: {found['perception']} perception, {found['reasoning']} reasoning, {found['both']} both, "
        f"{found['no_answer']} no answer; right on wrong reads: {found['right_on_wrong_reads']}"
    )


def facts(report: Report) -> list[str]:
    replies = [item["reply"] for item in report["items"] if item["reply"]]
    sources, tokens, cost = report["sources"], report["tokens"], report["cost"]
    origin = f"{sources['live']} live, {sources['replayed']} replayed"
    if sources["replayed"]:
        days = sorted({day[:10] for r in replies if r["source"] == "replayed" and (day := r["recorded_at"])})
        origin += f" (recorded {' to '.join(dict.fromkeys(days[:1] + days[-1:])) or 'on an unknown date'})"
    if sources["computed"]:
        origin += f", {sources['computed']} computed"
    if report["retries"]:
        origin += f", {counted(report['retries'], 'retry')}"
    statuses = ", ".join(f"{count} {status_word(status)}" for status, count in report["replies"].items())
    mean = report["latency"]["mean_s"]
    usage = [
        f"mean latency {'unknown' if mean is None else f'{mean:.2f} s'}",
        "tokens unknown"
        if tokens["input"] is None
        else f"tokens {tokens['input']:,} in, {tokens['output'] or 0:,} out",
        f"cost {dollars(cost['usd'])}",
    ]
    if cost["usd"] and cost["this_run_usd"] != cost["usd"]:
        usage[-1] += f" ({dollars(cost['this_run_usd'])} in this run)"
    return [f"replies: {origin}; strict JSON {percent(report['strict_json']['rate'])}", statuses, "; ".join(usage)]


def warnings(report: Report) -> list[str]:
    lines = [f"stopped early: {report['stopped']}"] if report["stopped"] else []
    lines += problems(item["problem"] for item in report["items"] if item["problem"])
    answered = report["totals"]["items"]["total"]
    if unanswered := len(report["items"]) - answered:
        lines.append(f"INCOMPLETE: the rates leave out {counted(unanswered, 'item')} with no reply")
    elif not report["complete"]:
        lines.append(f"a selection: {answered:,} of the dataset's {report['dataset']['items']:,} items")
    lines += remedies(Counter(item["status"] for item in report["items"] if item["reply"]))
    versions = {v for item in report["items"] if item["reply"] and (v := item["reply"]["model_version"])}
    if len(versions) > 1:
        lines.append(f"the replies come from {len(versions)} model versions: {', '.join(sorted(versions)[:3])}")
    return lines


def remedies(statuses: Counter[str]) -> list[str]:
    return [
        f"{statuses[status]} of {statuses.total()} replies are {status_word(status)}: {remedy}"
        for status, remedy in _REMEDIES.items()
        if statuses[status] > _MANY * statuses.total()
    ]


def problems(messages: Iterable[str]) -> list[str]:
    counts = Counter(messages)
    lines = [f"{counted(count, 'item')}: {message}" for message, count in counts.most_common(_PROBLEMS_SHOWN)]
    others = len(counts) - len(lines)
    return [*lines, f"and {counted(others, 'other problem')}"] if others else lines


def gate(report: Report) -> list[str]:
    """The verdict first."""
    result = report["gate"]
    if result is None:
        return []
    lines = [f"gate: {result['verdict'].upper()}" + (f": {'; '.join(result['reasons'])}" if result["reasons"] else "")]
    if "overall" not in result:
        return lines
    overall, detectable = result["overall"], result["detectable_drop_points"]
    low, high = overall["ci95_points"]
    lines.append(
        f"against {result['baseline']}: {overall['change_points']:+.1f} points ({low:+.1f} to {high:+.1f}), "
        f"{overall['lost']} lost, {overall['gained']} gained, p = {overall['p']:.2g}"
    )
    if result["worst_families"]:
        worst = (f"{name} ({flips(result['families'][name])})" for name in result["worst_families"])
        lines.append(f"worst families: {', '.join(worst)}")
    if non_answers := result["lost_to_non_answers"]:
        kinds = ", ".join(f"{count} {status_word(status)}" for status, count in non_answers.items())
        lines.append(f"{sum(non_answers.values())} of the lost items were not misread, but got no answer: {kinds}")
    reach = "are too few to detect a drop" if detectable is None else f"can detect a drop of {detectable:.1f} points"
    unpaired = f"; {result['unpaired']:,} more have no verdict in the baseline" if result["unpaired"] else ""
    lines.append(f"{overall['items']:,} paired items {reach} (80% power){unpaired}")
    return lines


def flips(change: Change) -> str:
    return f"-{change['lost']} +{change['gained']}"
