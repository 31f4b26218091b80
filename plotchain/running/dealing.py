"""Deals items into samples and shards that hold the families and difficulties in their proportions."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice

from plotchain._util.text import sha256
from plotchain.dataset.item import Item

# A difficulty's share of the whole sample matters more than its share of one family.
_WEIGHT_OF_THE_WHOLE = 2


def sample(items: Sequence[Item], size: int) -> list[Item]:
    """The start of `dealt_order`, in the items' own order. So a smaller sample lies within a larger one."""
    chosen = {item.id for item in islice(dealt_order(items), size)}
    return [item for item in items if item.id in chosen]


def dealt_order(items: Sequence[Item]) -> Iterator[Item]:
    """Every item once. The next comes from the family, and then the difficulty, that is furthest behind its share.

    Digests of the ids decide the rest, so the order is the same on every machine and changes little as a dataset grows.
    """
    waiting: dict[str, dict[str, list[Item]]] = {}
    for item in sorted(items, key=lambda item: sha256(item.id)):
        waiting.setdefault(item.family, {}).setdefault(item.difficulty, []).append(item)
    families = _Shares([item.family for item in items])
    difficulties = _Shares([item.difficulty for item in items])
    within = {
        family: _Shares([item.difficulty for group in groups.values() for item in group])
        for family, groups in waiting.items()
    }
    for _ in items:
        family = max(waiting, key=families.shortfall)
        groups = waiting[family]
        shortfalls = {
            name: _WEIGHT_OF_THE_WHOLE * difficulties.shortfall(name) + within[family].shortfall(name)
            for name in groups
        }
        difficulty = max(shortfalls, key=shortfalls.__getitem__)
        yield groups[difficulty].pop()
        families.take(family)
        difficulties.take(difficulty)
        within[family].take(difficulty)
        if not groups[difficulty]:
            del groups[difficulty]
        if not groups:
            del waiting[family]


class _Shares:
    """How many of each name have been dealt, against how many are due."""

    def __init__(self, names: Sequence[str]) -> None:
        self._sizes = Counter(names)
        self._total = len(names)
        self._taken: Counter[str] = Counter()
        self._dealt = 0

    def shortfall(self, name: str) -> float:
        return (self._dealt + 1) * self._sizes[name] / self._total - self._taken[name]

    def take(self, name: str) -> None:
        self._taken[name] += 1
        self._dealt += 1


def shard(items: Sequence[Item], part: int, parts: int) -> list[Item]:
    """Part `part` of `parts`, counted from 1.

    Items are dealt in their own order, so rows that are added at the end move no other item to another shard. In each
    round every shard gets one item, and an item goes to the shard that has the fewest of its kind.
    """
    held: list[Counter[object]] = [Counter() for _ in range(min(parts, len(items)))]
    turns = deque(range(len(held)))
    unserved: list[int] = []
    chosen = []
    for item in items:
        if not unserved:
            unserved = list(turns)
            turns.rotate()  # Ties would otherwise go the same way in every round.
        kinds = [("family", item.family), ("difficulty", item.difficulty), ("both", item.family, item.difficulty)]
        alike = {number: sum(held[number][kind] for kind in kinds) for number in unserved}
        receiver = min(alike, key=alike.__getitem__)
        unserved.remove(receiver)
        held[receiver].update(kinds)
        if receiver == part - 1:
            chosen.append(item)
    return chosen
