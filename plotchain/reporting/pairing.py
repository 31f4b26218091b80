"""Finds each item of one run in another, by its content, so that a dataset can grow and keep its baseline."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.reporting.entries import answered, is_answered
from plotchain.reporting.schema import DatasetChanges, ItemEntry, ItemKey, Report
from plotchain.scoring.policy import BUILT_IN

LEAST_SHARED = 0.5

Keyed = TypeVar("Keyed", bound=ItemKey)


class Match(NamedTuple, Generic[Keyed]):
    now: Keyed
    before: Keyed


ItemPair = Match[ItemEntry]


class Pairing(NamedTuple, Generic[Keyed]):
    """`changed` items kept their id, but not their picture, prompt, truths or tolerances."""

    pairs: list[Match[Keyed]]
    changed: list[Match[Keyed]]
    only_now: list[Keyed]
    only_before: list[Keyed]
    by_content: bool

    @property
    def changes(self) -> DatasetChanges:
        return {"added": len(self.only_now), "changed": len(self.changed), "removed": len(self.only_before)}


def pair_items(now: Sequence[Keyed], before: Sequence[Keyed]) -> Pairing[Keyed]:
    if not all(item["sha256"] for item in (*now, *before)):
        pairs, now, before = _matched(now, before, lambda item: item["id"])
        return Pairing(pairs, [], now, before, by_content=False)
    order = {item["id"]: position for position, item in enumerate(now)}
    same, now, before = _matched(now, before, lambda item: (item["id"], item["sha256"], item["limits_sha256"]))
    renamed, now, before = _matched(now, before, lambda item: (item["sha256"], item["limits_sha256"]))
    changed, now, before = _matched(now, before, lambda item: item["id"])
    pairs = sorted(same + renamed, key=lambda pair: order[pair.now["id"]])
    return Pairing(pairs, changed, now, before, by_content=True)


def both_answered(pairs: Sequence[ItemPair]) -> list[ItemPair]:
    return [pair for pair in pairs if is_answered(pair.now) and is_answered(pair.before)]


def _matched(
    now: Sequence[Keyed], before: Sequence[Keyed], key: Callable[[Keyed], Hashable]
) -> tuple[list[Match[Keyed]], list[Keyed], list[Keyed]]:
    """The pairs, and what is left of each side. Items with one key pair up in their order."""
    waiting: dict[Hashable, list[Keyed]] = {}
    for item in reversed(before):
        waiting.setdefault(key(item), []).append(item)
    pairs = []
    left = []
    for item in now:
        if partners := waiting.get(key(item)):
            pairs.append(Match(item, partners.pop()))
        else:
            left.append(item)
    return pairs, left, [item for items in waiting.values() for item in reversed(items)]


def dataset_keys(report: Report) -> list[ItemKey]:
    """All the items of the run's dataset that the report knows of, selected or not."""
    coverage = report["coverage"]
    return [*report["items"], *coverage["unsampled"], *(coverage["unselected"] or ())]


def check_comparable(own: Report, other: Report, own_name: str, other_name: str, *, side_by_side: bool = False) -> None:
    """Raises unless the verdicts of the two runs can be paired."""
    if difference := _difference(own, other, own_name, side_by_side):
        remedy = "" if side_by_side else ". Run as it was made, or `plotchain accept --overwrite` a new run"
        raise PlotChainError(printable(f"{other_name}: cannot be compared: it was made with {difference}{remedy}"))


def _difference(own: Report, other: Report, own_name: str, side_by_side: bool) -> str | None:
    pairing = pair_items(dataset_keys(own), other["items"])
    # A dataset may grow past its baseline at will, but runs side by side must be about the same thing.
    whole = max(len(own["items"]), len(other["items"])) if side_by_side else len(other["items"])
    shares_enough = pairing.by_content and len(pairing.pairs) >= LEAST_SHARED * whole
    same_dataset = own["dataset"]["sha256"] == other["dataset"]["sha256"]
    if same_dataset:
        other_limits = own["policy_sha256"] != other["policy_sha256"]
    else:
        other_limits = any(now["sha256"] == before["sha256"] for now, before in pairing.changed)
    # A tolerance that was edited in the dataset changes its item. Another policy changes what the scores mean.
    edited_in_dataset = own["policy"] == other["policy"] and own["policy"] in BUILT_IN
    if other_limits and not (shares_enough and edited_in_dataset):
        return f"other tolerances (policy {other['policy']}) than {own_name} (policy {own['policy']})"
    if not (same_dataset or shares_enough):
        shared = f", and they share only {len(pairing.pairs):,} of {whole:,} items" if pairing.by_content else ""
        digests = [report["dataset"]["sha256"][:12] for report in (other, own)]
        return f"another dataset ({digests[0]}) than {own_name} ({digests[1]}){shared}"
    if other["probe"] != own["probe"] and not side_by_side:
        return f"another probe ({other['probe'] or 'none'}) than {own_name} ({own['probe'] or 'none'})"
    if not answered(other["items"]):
        return "no reply at all"
    return None
