"""Sums over a report's items. Items without a reply are in none of them."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

from plotchain.reporting.schema import Causes, ItemEntry, Latency, Rate, Totals

Z_95 = 1.959963984540054
_DIFFICULTY_ORDER = {"clean": 0, "moderate": 1, "edge": 2}

Summary = TypeVar("Summary")


def rate(verdicts: Iterable[bool | None]) -> Rate:
    """With Wilson's interval, written out because scipy.stats takes longer to import than a replay to run."""
    counts = Counter(verdicts)
    passed, total = counts[True], counts[True] + counts[False]
    if not total:
        return {"passed": 0, "total": 0, "rate": None, "ci95": None}
    centre = (passed + Z_95**2 / 2) / (total + Z_95**2)
    half = Z_95 * math.sqrt(passed * (total - passed) / total + Z_95**2 / 4) / (total + Z_95**2)
    interval = [centre - half if passed else 0.0, centre + half if passed < total else 1.0]
    return {"passed": passed, "total": total, "rate": passed / total, "ci95": interval}


def item_rate(items: Sequence[ItemEntry]) -> Rate:
    return rate(item["passed"] for item in items)


def totals(items: Sequence[ItemEntry]) -> Totals:
    by_item = [item["fields"].values() for item in items if item["passed"] is not None]
    final = [field["passed"] for fields in by_item for field in fields if not field["checkpoint"]]
    checkpoints = [[field["passed"] for field in fields if field["checkpoint"]] for fields in by_item]
    all_checkpoints = [passed for own in checkpoints for passed in own]
    return {
        "items": item_rate(items),
        "fields": rate(final + all_checkpoints),
        "final_fields": rate(final),
        "checkpoint_fields": rate(all_checkpoints),
        "items_all_checkpoints": rate(all(own) for own in checkpoints if own),
        "items_all_fields": rate(all(field["passed"] for field in fields) for fields in by_item),
    }


def causes(items: Sequence[ItemEntry]) -> Causes:
    final = [field for item in items for field in item["fields"].values() if not field["checkpoint"]]
    counts = Counter(field["cause"] for field in final)
    return {
        "perception": counts["perception"],
        "reasoning": counts["reasoning"],
        "both": counts["both"],
        "no_answer": counts["no_answer"],
        "right_on_wrong_reads": sum(field["wrong_reads"] for field in final),
        "derived_fields": rate(field["passed"] for field in final if field["derived"]),
    }


def latency(items: Sequence[ItemEntry]) -> Latency:
    timed = [
        (s, len(item["fields"])) for item in items if item["reply"] and (s := item["reply"]["latency_s"]) is not None
    ]
    if not timed:
        return {"mean_s": None, "mean_per_field_s": None, "median_s": None, "p95_s": None}
    seconds, count = sorted(s for s, _ in timed), len(timed)
    return {
        "mean_s": sum(seconds) / count,
        # The paper's mean, which counts a reply once for each of its fields.
        "mean_per_field_s": sum(s * fields for s, fields in timed) / sum(fields for _, fields in timed),
        "median_s": (seconds[(count - 1) // 2] + seconds[count // 2]) / 2,
        "p95_s": seconds[math.ceil(0.95 * count) - 1],
    }


def grouped(
    items: Sequence[ItemEntry], key: Literal["family", "difficulty"], summarize: Callable[[list[ItemEntry]], Summary]
) -> dict[str, Summary]:
    groups: dict[str, list[ItemEntry]] = {}
    for item in items:
        groups.setdefault(item[key], []).append(item)
    order = sorted(groups, key=lambda name: (_DIFFICULTY_ORDER.get(name, 3) if key == "difficulty" else 0, name))
    return {name: summarize(groups[name]) for name in order}
