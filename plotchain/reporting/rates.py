"""Pass rates with their intervals. The item is the unit: its fields fail together, and so do its repeats."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple, TypeVar

from plotchain.reporting.entries import attempts, is_answered
from plotchain.reporting.schema import Attempt, Count, ItemEntry, Rate, Totals

Z_95 = 1.959963984540054
_DIFFICULTY_ORDER = {"clean": 0, "moderate": 1, "edge": 2}

Summary = TypeVar("Summary")


def rate(verdicts: Iterable[Count | None]) -> Rate:
    """Of independent observations, each passed, failed or passed in part."""
    known = [verdict for verdict in verdicts if verdict is not None]
    return _rate(sum(known), len(known), len(known))


def clustered_rate(clusters: Iterable[tuple[Count, int]]) -> Rate:
    """Of fields, given as (passed, asked) for each item.

    The interval is for as many independent fields as would give the variance that is seen between the items.
    """
    known = [(passed, asked) for passed, asked in clusters if asked]
    passed, total = sum(part for part, _ in known), sum(asked for _, asked in known)
    if len(known) < 2 or not 0 < passed < total:
        return _rate(passed, total, len(known))  # Nothing shows the fields to be independent.
    share = passed / total
    variance = sum((part - share * asked) ** 2 for part, asked in known) / total**2
    return _rate(passed, total, min(total, share * (1 - share) / variance) if variance else total)


def _rate(passed: Count, total: int, independent: float) -> Rate:
    """With Wilson's interval, written out because scipy.stats takes longer to import than a replay to run."""
    if not total:
        return {"passed": 0, "total": 0, "rate": None, "ci95": None}
    hits = passed if independent == total else passed / total * independent
    centre = (hits + Z_95**2 / 2) / (independent + Z_95**2)
    half = Z_95 * math.sqrt(max(0, hits * (independent - hits)) / independent + Z_95**2 / 4) / (independent + Z_95**2)
    interval = [centre - half if passed else 0.0, centre + half if passed < total else 1.0]
    return {"passed": tidy(passed), "total": total, "rate": passed / total, "ci95": interval}


def tidy(count: Count) -> Count:
    """A sum of thirds that is whole becomes an int."""
    return round(count) if abs(count - round(count)) < 1e-9 else count


def pass_share(item: Attempt) -> Count | None:
    """None for an item that lacks a reply: it is in no rate."""
    if not is_answered(item):
        return None
    repeats = attempts(item)
    return sum(bool(attempt["passed"]) for attempt in repeats) / len(repeats)


def item_rate(items: Sequence[Attempt]) -> Rate:
    return rate(map(pass_share, items))


def derived_rate(items: Sequence[Attempt]) -> Rate:
    """Of the final fields that have a formula."""
    clusters = []
    for repeats in (attempts(item) for item in items if is_answered(item)):
        fields = [field for attempt in repeats for field in attempt["fields"].values()]
        verdicts = [field["passed"] for field in fields if field["derived"] and not field["checkpoint"]]
        clusters.append((sum(verdicts) / len(repeats), len(verdicts) // len(repeats)))
    return clustered_rate(clusters)


class ItemCounts(NamedTuple):
    """What passed in one item, as means over its repeats."""

    item: Count | None
    final: Count
    checkpoints: Count
    all_checkpoints: Count
    all_fields: Count
    finals_asked: int
    checkpoints_asked: int


def item_counts(item: Attempt) -> ItemCounts:
    repeats = []
    for attempt in attempts(item):
        final = [field["passed"] for field in attempt["fields"].values() if not field["checkpoint"]]
        checks = [field["passed"] for field in attempt["fields"].values() if field["checkpoint"]]
        repeats.append((sum(final), sum(checks), all(checks), all(final + checks)))
    passed, checkpoints, all_checkpoints, all_fields = (sum(own) / len(repeats) for own in zip(*repeats, strict=True))
    return ItemCounts(pass_share(item), passed, checkpoints, all_checkpoints, all_fields, len(final), len(checks))


def totals(items: Iterable[Attempt]) -> Totals:
    return totals_of([item_counts(item) for item in items if is_answered(item)])


def totals_of(counts: Sequence[ItemCounts]) -> Totals:
    return {
        "items": rate(own.item for own in counts),
        "fields": clustered_rate(
            (own.final + own.checkpoints, own.finals_asked + own.checkpoints_asked) for own in counts
        ),
        "final_fields": clustered_rate((own.final, own.finals_asked) for own in counts),
        "checkpoint_fields": clustered_rate((own.checkpoints, own.checkpoints_asked) for own in counts),
        "items_all_checkpoints": rate(own.all_checkpoints for own in counts if own.checkpoints_asked),
        "items_all_fields": rate(own.all_fields for own in counts),
    }


def grouped(
    items: Sequence[ItemEntry],
    key: Literal["family", "difficulty", "look"],
    summarize: Callable[[list[ItemEntry]], Summary],
) -> dict[str, Summary]:
    groups: dict[str, list[ItemEntry]] = {}
    for item in items:
        if (name := item[key]) is not None:
            groups.setdefault(name, []).append(item)
    return {
        name: summarize(groups[name]) for name in sorted(groups, key=difficulty_order if key == "difficulty" else str)
    }


def difficulty_order(name: str) -> tuple[int, int, str]:
    level = re.fullmatch(r"level(\d{1,9})", name)
    return _DIFFICULTY_ORDER.get(name, len(_DIFFICULTY_ORDER)), int(level[1]) if level else 0, name
