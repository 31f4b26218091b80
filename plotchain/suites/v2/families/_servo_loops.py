"""Open loops of a servo axis, for bode_margins to choose from. Frequencies are multiples of the lowest one.

A loop has two slow poles, a lead, a delay, and a pair of zeros and of poles for each flexible mode of the structure.
Decibels and phases add, so a loop is quickly put together from ready factors. Its `picks` name a variant of each.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from plotchain.suites.engine.api import Floats
from plotchain.suites.engine.geometry import Indices

SWEEP = np.geomspace(1, 1000, 181)
VARIANTS = 240
PARENTS, CHILDREN, GENERATIONS = 8, 14, 20


class Loops:
    def __init__(self, random: np.random.Generator, modes: int) -> None:
        s, shape = 1j * SWEEP, (modes, VARIANTS, 1)
        centres = 10 ** (0.15 + 2.15 * (np.arange(modes)[:, None, None] + random.uniform(0, 1, shape)) / modes)
        splits = 10 ** (random.choice([-1, 1], shape) * random.uniform(0.035, 0.11, shape))
        zeros, poles, damping = centres / splits, centres * splits, random.uniform(0.17, 0.36, shape)
        flexible = (1 + s / zeros * (2 * damping + s / zeros)) / (1 + s / poles * (2 * damping + s / poles))
        slow = 10 ** (random.uniform(-1.2, 0.9, (VARIANTS, 1)) + random.uniform(-0.4, 0.4, (VARIANTS, 2)))
        lead, delay = 10 ** random.uniform(-0.1, 1.1, (VARIANTS, 1)), 10 ** random.uniform(-3.15, -1.9, (VARIANTS, 1))
        rigid = (1 + s / lead) / (1 + s / slow[:, :1]) / (1 + s / slow[:, 1:])
        by_first_phase = np.argsort(np.angle(rigid[:, 0]))
        rigid, self._rigid = rigid[by_first_phase], np.hstack([lead, slow])[by_first_phase]
        self._flexible, self._delay = np.dstack([zeros, poles, damping]), delay

        factors = np.concatenate([rigid[None], flexible]).astype(np.complex64)
        self._gains = 20 * np.log10(np.abs(factors / factors[..., :1]))
        self._phases = np.degrees(np.concatenate([np.angle(factors), -delay[None] * SWEEP], dtype=np.float32))
        self._random = random

    def search(
        self, first_db: float, first_deg: float, faults: Callable[[Floats, Floats], Floats]
    ) -> Iterator[tuple[Indices, Floats, Floats]]:
        """The picks, gains and phases of loops without faults, a few at a time.

        Hardly one loop in a thousand suits both panels. But a factor acts mostly in its own band, so the best
        loops so far are varied in one factor at a time.
        """
        random, size = self._random, PARENTS * CHILDREN
        picks = random.integers(0, VARIANTS, (30 * size, len(self._phases)))
        picks = picks[np.argsort(np.abs(_summed(self._phases[..., :1], picks)[:, 0] - first_deg), kind="stable")[:size]]
        for _ in range(GENERATIONS):
            gains, phases = first_db + _summed(self._gains, picks[:, :-1]), _summed(self._phases, picks)
            costs = faults(gains, phases) + np.maximum(np.abs(phases[:, 0] - first_deg) - 2, 0) / 4
            if (good := costs == 0).any():
                yield picks[good], gains[good], phases[good]
            picks = np.repeat(picks[np.argsort(costs + random.uniform(0, 0.4, size))[:PARENTS]], CHILDREN, axis=0)
            for changed in (np.arange(size), np.arange(0, size, 2)):
                factors = random.integers(0, picks.shape[1], len(changed))
                # The rigid body's factor changes to a neighbour, so that the phase starts about where it did.
                nearby = np.clip(picks[changed, 0] + random.integers(-12, 13, len(changed)), 0, VARIANTS - 1)
                picks[changed, factors] = np.where(factors == 0, nearby, random.integers(0, VARIANTS, len(changed)))

    def params(self, picks: Indices) -> dict[str, Any]:
        rigid, *flexible, delay = picks
        zeros, poles, damping = self._flexible[np.arange(len(flexible)), flexible].T
        lead, *slow = self._rigid[rigid]
        found = {"lead": lead, "slow": slow, "delay": self._delay[delay, 0]}
        return found | {"zeros": zeros, "poles": poles, "damping": damping}


def _summed(factors: Floats, picks: Indices) -> Floats:
    return np.asarray(sum(variants[chosen] for variants, chosen in zip(factors, picks.T, strict=True)))
