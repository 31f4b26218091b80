"""Everything in a report that follows from its items."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, get_args

from plotchain.models.reply import sum_of_known
from plotchain.reporting import rates
from plotchain.reporting.entries import answered, attempts, replies_of
from plotchain.reporting.precision import precision
from plotchain.reporting.schema import (
    AbsentValues,
    Attempt,
    Causes,
    Cost,
    FieldEntry,
    ItemEntry,
    Latency,
    ReplyEntry,
    Share,
    Source,
    Stability,
    Status,
    Summaries,
    Totals,
)
from plotchain.scoring.diagnosis import Mistake


class OtherSpending(NamedTuple):
    """What a run's bill holds besides its replies.

    `unpriced_attempts` may have been billed, as a call that timed out is, but nobody said for how much.
    """

    failed_attempts_usd: float = 0.0
    unpriced_attempts: int = 0
    unpriced_at_worst_usd: float = 0.0  # known only under a budget
    unfinished_usd: float | None = 0.0
    resumed_usd: float = 0.0


def summarize(items: Sequence[ItemEntry], other: OtherSpending | None = None) -> Summaries:
    asked = [attempt for item in items for attempt in attempts(item)]
    replies = list(replies_of(items))
    tokens = [reply["tokens"] for reply in replies]
    statuses = Counter(attempt["status"] for attempt in asked)
    sources = Counter(reply["source"] for reply in replies)
    counts = {item["id"]: rates.item_counts(item) for item in answered(items)}

    def totals(group: Sequence[ItemEntry]) -> Totals:
        return rates.totals_of([counts[item["id"]] for item in answered(group)])

    return {
        "totals": totals(items),
        "precision": precision(items),
        "absent_values": absent_values(items),
        "stability": stability(items),
        "replies": {status: statuses[status] for status in get_args(Status)},
        "sources": {source: sources[source] for source in get_args(Source)},
        "strict_json": rates.rate(reply["strict_json"] for reply in replies),
        "latency": _latency(asked),
        "tokens": {
            "input": sum_of_known(used["input"] for used in tokens),
            "cached_input": sum_of_known(used["cached_input"] for used in tokens),
            "output": sum_of_known(used["output"] for used in tokens),
            "reasoning": sum_of_known(used["reasoning"] for used in tokens),
        },
        "cost": cost(replies, other or OtherSpending()),
        "families": rates.grouped(items, "family", totals),
        "difficulties": rates.grouped(items, "difficulty", totals),
        "looks": rates.grouped(items, "look", totals),
        "diagnosis": {"totals": _causes(items), "families": rates.grouped(items, "family", _causes)},
    }


def absent_values(items: Sequence[ItemEntry]) -> AbsentValues:
    final = final_fields(items)
    return {
        "invented": _share([field["answer"] is not None for field in final if field["truth"] is None]),
        "abstained": _share([field["abstained"] for field in final if field["truth"] is not None]),
    }


def stability(items: Sequence[ItemEntry]) -> Stability:
    return {
        "repeats": max((len(attempts(item)) for item in items), default=1),
        "mean_pass_rate": rates.item_rate(items)["rate"],
        "pass_every_time": rates.rate(item["passed"] for item in items),
        "flaky": [item["id"] for item in items if {True, False} <= {attempt["passed"] for attempt in attempts(item)}],
    }


def cost(replies: Sequence[ReplyEntry], other: OtherSpending) -> Cost:
    costs = [reply["cost_usd"] for reply in replies]
    bought = [reply["cost_usd"] for reply in replies if reply["source"] == "live"]
    this_run = _whole_cost([*bought, other.failed_attempts_usd, other.unfinished_usd, -other.resumed_usd])
    return {
        "usd": _whole_cost(costs),
        "this_run_usd": None if other.unpriced_attempts or this_run is None else max(0.0, this_run),
        "failed_attempts_usd": other.failed_attempts_usd,
        "unpriced_attempts": other.unpriced_attempts,
        "unfinished_usd": other.unfinished_usd,
        "resumed_usd": other.resumed_usd,
        "at_least_usd": sum(filter(None, costs)) + other.failed_attempts_usd + (other.unfinished_usd or 0),
    }


def _whole_cost(costs: Sequence[float | None]) -> float | None:
    """A sum with unknown parts would understate the bill."""
    return None if None in costs else float(sum(cost or 0 for cost in costs))


def _causes(items: Sequence[ItemEntry]) -> Causes:
    final = final_fields(items)
    counts = Counter(field["cause"] for field in final)
    mistakes = Counter(field["mistake"] for field in final)
    return {
        "perception": counts["perception"],
        "reasoning": counts["reasoning"],
        "both": counts["both"],
        "no_answer": counts["no_answer"],
        "invented": counts["invented"],
        "format": counts["format"],
        "right_on_wrong_reads": sum(field["wrong_reads"] for field in final),
        "derived_fields": rates.derived_rate(items),
        "mistakes": {mistake: mistakes[mistake] for mistake in get_args(Mistake)},
    }


def final_fields(items: Sequence[ItemEntry]) -> list[FieldEntry]:
    scored = (attempt for item in answered(items) for attempt in attempts(item))
    return [field for attempt in scored for field in attempt["fields"].values() if not field["checkpoint"]]


def _share(flags: Sequence[bool]) -> Share:
    return {"count": sum(flags), "total": len(flags), "rate": sum(flags) / len(flags) if flags else None}


def _latency(asked: Sequence[Attempt]) -> Latency:
    timed = [(s, len(one["fields"])) for one in asked if one["reply"] and (s := one["reply"]["latency_s"]) is not None]
    if not timed:
        return {"mean_s": None, "mean_per_field_s": None, "median_s": None, "p95_s": None}
    seconds = sorted(s for s, _ in timed)
    count = len(timed)
    return {
        "mean_s": sum(seconds) / count,
        # The paper's mean, which counts a reply once for each of its fields.
        "mean_per_field_s": sum(s * fields for s, fields in timed) / sum(fields for _, fields in timed),
        "median_s": (seconds[(count - 1) // 2] + seconds[count // 2]) / 2,
        "p95_s": seconds[math.ceil(0.95 * count) - 1],
    }
