"""Random draws that (seed, family, level, number) decide, and the attempt where an item is drawn again."""

from dataclasses import dataclass, replace

import numpy as np

from plotchain.suites import dice

_LEVELS = 5
_ATTEMPTS_IN_A_STRATUM = 3


@dataclass(frozen=True)
class Dice(dice.Dice):
    """Two items of each of five levels make a ten, so a family's thirty items cover every named range evenly."""

    ladder: int = 0  # 0 for levels 1 to 5, 1 for levels 6 to 10, and so on
    attempt: int = 0

    @classmethod
    def of(cls, seed: int, family: str, level: int, number: int, attempt: int = 0) -> "Dice":
        ladder, rung = divmod(level - 1, _LEVELS)
        return cls(seed, family, number * _LEVELS + rung, ladder, attempt)

    @property
    def absent(self) -> bool:
        """Whether the item asks for a value that is not shown: one in every ten, on each level in turn."""
        first = Dice(self.seed, self.family, self.index, self.ladder)
        ten, place = divmod(self.index, 10)
        rung = first._shuffled(_LEVELS, "absent", ten // _LEVELS)[ten % _LEVELS]
        return place == rung + _LEVELS * (first._hash("absent", "number", ten) % 2)

    def among_first(self, levels: int) -> "Dice":
        """For an answer that only the first few levels ask: their items alone then cover its range evenly."""
        number, rung = divmod(self.index, _LEVELS)
        return replace(self, index=number * levels + rung)

    def integer(self, name: str, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return self.choice(name, range(low, high + 1))

    def generator(self, name: str) -> np.random.Generator:
        """For bulk noise. It is not stratified, and is new on every attempt."""
        return np.random.default_rng(self.bits(name))

    def bits(self, name: str) -> int:
        return self._hash(name, "bits", self.index, self.attempt)

    def _hash(self, *key: object) -> int:
        # The first redraws stay in their thirtieth of each range. Later ones leave it, in case it is the trouble.
        return super()._hash(self.ladder, self.attempt // _ATTEMPTS_IN_A_STRATUM, *key)
