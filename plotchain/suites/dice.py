"""Random draws that (seed, family, index) alone decides, and that cover their range evenly."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Dice:
    """A Latin hypercube: on every named draw, ten items take a tenth of the range each, and thirty a thirtieth.

    That is what keeps a constant answer from passing, on any seed. Draws are hashes of their name, so neither
    their order nor a library's random stream matters, and asking for a name again gives the same draw.
    """

    seed: int
    family: str
    index: int

    def share(self, name: str) -> float:
        """A number in [0, 1)."""
        tenth = self.rank_in_ten(name)
        thirty, ten = divmod(self.index // 10, 3)
        third = self._shuffled(3, name, "third", thirty, tenth)[ten]
        return (3 * tenth + third + self.bits(name) / 2**40) / 30

    def uniform(self, name: str, low: float, high: float) -> float:
        return between(low, high, self.share(name))

    def log_uniform(self, name: str, low: float, high: float) -> float:
        return low * float((high / low) ** self.share(name))

    def choice(self, name: str, options: Sequence[T]) -> T:
        return self.split(name, options)[0]

    def split(self, name: str, options: Sequence[T]) -> tuple[T, float]:
        """A choice, and a share that is evenly covered among the items that made the same choice."""
        position, share = divmod(self.share(name) * len(options), 1)
        return options[int(position)], share

    def rank_in_ten(self, name: str) -> int:
        """From 0 to 9, each once in every ten items."""
        ten, place = divmod(self.index, 10)
        return self._shuffled(10, name, "tenth", ten)[place]

    def bits(self, name: str) -> int:
        """Forty random bits, not stratified."""
        return self._hash(name, "bits", self.index)

    def _shuffled(self, count: int, *key: object) -> list[int]:
        return sorted(range(count), key=lambda place: self._hash(*key, place))

    def _hash(self, *key: object) -> int:
        text = "/".join(map(str, (self.seed, self.family, *key)))
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:5], "big")


def between(low: float, high: float, share: float) -> float:
    return low + (high - low) * share
