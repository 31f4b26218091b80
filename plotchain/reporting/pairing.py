"""Finds each item of one run in another, by its content, so that a dataset can grow and keep its baseline."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.loading import Dataset
from plotchain.reporting.entries import digests
from plotchain.reporting.schema import DatasetChanges, ItemEntry, Report
from plotchain.scoring.policy import BUILT_IN, Policy

LEAST_SHARED = 0.5

Pair = tuple[ItemEntry, ItemEntry]


@dataclass(frozen=True)
class Pairing:
    """Each pair is an item now and before. `changed` ones kept their id or their content, but not all the rest."""

    pairs: list[Pair]
    changed: list[Pair]
    only_now: list[ItemEntry]
    only_before: list[ItemEntry]

    @classmethod
    def of(cls, now: Sequence[ItemEntry], before: Sequence[ItemEntry]) -> "Pairing":
        if not all("sha256" in item for item in (*now, *before)):  # The first release stored no digests.
            pairs, now, before = _matched(now, before, lambda item: item["id"])
            return cls(pairs, [], now, before)
        order = {item["id"]: position for position, item in enumerate(now)}
        same, now, before = _matched(now, before, lambda item: (item["id"], item["sha256"], item["limits_sha256"]))
        renamed, now, before = _matched(now, before, lambda item: (item["sha256"], item["limits_sha256"]))
        changed, now, before = _matched(now, before, lambda item: item["id"])
        return cls(sorted(same + renamed, key=lambda pair: order[pair[0]["id"]]), changed, now, before)

    @property
    def answered(self) -> list[Pair]:
        return [
            (now, before) for now, before in self.pairs if now["passed"] is not None and before["passed"] is not None
        ]

    @property
    def changes(self) -> DatasetChanges:
        return {"added": len(self.only_now), "changed": len(self.changed), "removed": len(self.only_before)}


def _matched(
    now: Sequence[ItemEntry], before: Sequence[ItemEntry], key: Callable[[ItemEntry], Hashable]
) -> tuple[list[Pair], list[ItemEntry], list[ItemEntry]]:
    """The pairs, and what is left of each side. Items with one key pair up in their order."""
    waiting: dict[Hashable, list[ItemEntry]] = {}
    for item in reversed(before):
        waiting.setdefault(key(item), []).append(item)
    pairs, left = [], []
    for item in now:
        if partners := waiting.get(key(item)):
            pairs.append((item, partners.pop()))
        else:
            left.append(item)
    return pairs, left, [item for items in waiting.values() for item in reversed(items)]


def check_comparable(
    own: Report,
    other: Report,
    other_name: str,
    own_name: str,
    *,
    own_items: Sequence[ItemEntry] | None = None,
    side_by_side: bool = False,
) -> Pairing:
    """Raises unless the verdicts can be paired. `own_items` are all of its dataset's, if `own` is a selection."""
    items = own_items or own["items"]
    pairing = Pairing.of(items, other["items"])
    by_content = all("sha256" in item for item in (*items, *other["items"]))
    # A dataset may grow past its baseline at will. Runs side by side are ranked on all their items.
    whole = max(len(items) if side_by_side else 0, len(other["items"]))
    enough = by_content and len(pairing.pairs) >= LEAST_SHARED * whole
    same_dataset = own["dataset"]["sha256"] == other["dataset"]["sha256"]
    same_policy = own["policy_sha256"] == other["policy_sha256"]
    # A tolerance that was edited in the dataset changes its item. Another policy changes what the scores mean.
    by_dataset = own["policy"] == other["policy"] and own["policy"] in BUILT_IN
    other_limits = any(now["sha256"] == before["sha256"] for now, before in pairing.changed)
    if (same_dataset and not (same_policy or (enough and by_dataset))) or (
        other_limits and not (enough and by_dataset)
    ):
        difference = f"other tolerances (policy {other['policy']}) than {own_name} (policy {own['policy']})"
    elif not (same_dataset or enough):
        difference = (
            f"another dataset ({other['dataset']['sha256'][:12]}) than {own_name} ({own['dataset']['sha256'][:12]})"
        )
        difference += f", and they share only {len(pairing.pairs):,} of {whole:,} items" * by_content
    elif other["probe"] != own["probe"] and not side_by_side:
        difference = f"another probe ({other['probe'] or 'none'}) than {own_name} ({own['probe'] or 'none'})"
    elif all(item["passed"] is None for item in other["items"]):
        difference = "no reply at all"
    else:
        return pairing
    raise PlotChainError(printable(f"{other_name}: cannot be compared: it was made with {difference}"))


def with_digests(baseline: Report, dataset: Dataset, policy: Policy) -> Report:
    """Gives a first-release baseline the digests of its items, if the dataset still holds them all unchanged."""
    listed = {item["id"] for item in baseline["items"] if "sha256" not in item}
    kept = replace(dataset, items=tuple(item for item in dataset if item.id in listed))
    if listed and (kept.digest, policy.digest(kept)) == (baseline["dataset"]["sha256"], baseline["policy_sha256"]):
        for item in baseline["items"]:
            item["sha256"], item["limits_sha256"] = digests(dataset[item["id"]], policy)
    return baseline


def setting_changes(now: Report, before: Report) -> list[str]:
    """The names of the settings that differ, where both runs know theirs."""
    own, other = now.get("settings") or {}, before.get("settings") or {}
    names = own.keys() | other.keys() if own and other else {"system", "prompt_template", "preprocess"}
    return sorted(name for name in names if own.get(name) != other.get(name))
