"""Pass rates with their intervals. The item is the unit: its fields fail together, and so do its repeats."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeVar

from plotchain.reporting.entries import attempts
from plotchain.reporting.schema import Attempt, Count, FieldEntry, ItemEntry, Rate, Totals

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


def mean_over_repeats(item: Attempt, count: Callable[[Attempt], Count]) -> Count:
    repeats = attempts(item)
    return count(item) if len(repeats) == 1 else sum(map(count, repeats)) / len(repeats)


def pass_share(item: Attempt) -> Count | None:
    """None for an item that lacks a reply: it is in no rate."""
    return None if item["passed"] is None else mean_over_repeats(item, lambda attempt: int(bool(attempt["passed"])))


def checkpoint_share(item: Attempt) -> Count | None:
    """How often all checkpoints passed. None for an item without any."""
    if item["passed"] is None or not any(map(_is_checkpoint, item.get("fields", {}).values())):
        return None
    return mean_over_repeats(item, lambda attempt: int(all(_verdicts(attempt, _is_checkpoint))))


def item_rate(items: Sequence[Attempt]) -> Rate:
    return rate(map(pass_share, items))


def field_rate(items: Sequence[Attempt], counts: Callable[[FieldEntry], bool]) -> Rate:
    return clustered_rate(_cluster(item, counts) for item in items if item["passed"] is not None)


def totals(items: Sequence[Attempt]) -> Totals:
    answered = [item for item in items if item["passed"] is not None]
    final = [_cluster(item, lambda field: not field["checkpoint"]) for item in answered]
    checkpoints = [_cluster(item, _is_checkpoint) for item in answered]
    return {
        "items": item_rate(answered),
        "fields": clustered_rate((a + b, n + m) for (a, n), (b, m) in zip(final, checkpoints, strict=True)),
        "final_fields": clustered_rate(final),
        "checkpoint_fields": clustered_rate(checkpoints),
        "items_all_checkpoints": rate(map(checkpoint_share, answered)),
        "items_all_fields": rate(mean_over_repeats(item, _all_fields_pass) for item in answered),
    }


def _cluster(item: Attempt, counts: Callable[[FieldEntry], bool]) -> tuple[Count, int]:
    verdicts = [verdict for attempt in attempts(item) for verdict in _verdicts(attempt, counts)]
    repeats = len(attempts(item))
    return sum(verdicts) / repeats, len(verdicts) // repeats


def _verdicts(attempt: Attempt, counts: Callable[[FieldEntry], bool]) -> list[bool]:
    return [field["passed"] for field in attempt["fields"].values() if counts(field)]


def _is_checkpoint(field: FieldEntry) -> bool:
    return field["checkpoint"]


def _all_fields_pass(attempt: Attempt) -> int:
    return int(all(field["passed"] for field in attempt["fields"].values()))


def grouped(
    items: Sequence[ItemEntry],
    key: Literal["family", "difficulty", "look"],
    summarize: Callable[[list[ItemEntry]], Summary],
) -> dict[str, Summary]:
    groups: dict[str, list[ItemEntry]] = {}
    for item in items:
        if (name := item.get(key)) is not None:
            groups.setdefault(str(name), []).append(item)
    return {
        name: summarize(groups[name]) for name in sorted(groups, key=_by_difficulty if key == "difficulty" else str)
    }


def _by_difficulty(name: str) -> tuple[int, int, str]:
    level = re.fullmatch(r"level(\d{1,9})", name)
    return _DIFFICULTY_ORDER.get(name, 3), int(level[1]) if level else 0, name
