"""Antenna patterns as tables of nulls and lobes."""

import numpy as np

from plotchain.suites.engine.api import Dice, Floats

CLEAR_DB = 1.0  # between a limit and a peak or null that is counted: over 5 px
SECTOR = 168  # the mast hides the rest, so the rings' numbers have room there

# Its nulls' angles and levels, and the level of the lobe between each two.
Cut = dict[str, Floats]


def gain(cut: Cut, degrees: Floats) -> Floats:
    """The field passes through zero between lobes, where scattering from the range, in quadrature, fills the null."""
    turns = np.interp(degrees, cut["nulls_deg"], np.arange(len(cut["nulls_deg"])))
    lobe = np.minimum(turns.astype(int), len(cut["lobes_db"]) - 1)
    part = turns - lobe
    fill, field = 10 ** (cut["nulls_db"][lobe + (part > 0.5)] / 10), np.sin(np.pi * part)
    return np.asarray(10 * np.log10(fill + (10 ** (cut["lobes_db"][lobe] / 10) - fill) * field**2))


def null_angles(random: np.random.Generator, start: float, stop: float, lobes: float) -> Floats:
    """From `start`, which is left out, to `stop`. Errors of the aperture make the lobes a little uneven."""
    widths = np.cumsum(random.uniform(0.85, 1.15, max(1, round(lobes))))
    return np.asarray(start + (stop - start) * widths / widths[-1])


def beam(random: np.random.Generator, lobes: int, aim: float, half: float, top_db: float, side_db: float) -> Cut:
    """A main beam that reaches `half` to either side of its aim, and side lobes that fall away from it."""
    sides = [
        np.append(edge, null_angles(random, edge, end, abs(end - edge) * lobes / 300))
        for edge, end in ((aim - half, -SECTOR), (aim + half, SECTOR))
    ]
    nulls = np.concatenate([sides[0][::-1], sides[1]])
    away = np.abs(np.arange(len(nulls) - 1) - (len(sides[0]) - 1))
    heights = -random.uniform(0, 9, len(away)) - 1.3 * away
    heights[away > 0] -= heights[away > 0].max()
    heights = np.where(away == 0, top_db, np.maximum(side_db + heights - 1.5 * (heights < 0), -29))
    lower = np.minimum(np.append(heights, 0), np.append(0, heights))
    return {
        "nulls_deg": nulls,
        "nulls_db": np.maximum(lower - random.uniform(5, 11, len(nulls)), -35),
        "lobes_db": heights,
    }


def large_array(dice: Dice, lobes: int, limit: float, floor: float) -> Cut:
    """Errors of the elements scatter the far side lobes. Every null is below the limit, and no peak the floor."""
    random, width = dice.generator("lobes"), 2 * SECTOR / lobes
    halves = []
    for side in ("left", "right"):
        front = null_angles(random, 1.3 * width, 90, 90 / width - 1.3)
        nulls = np.concatenate([[1.3 * width], front, null_angles(random, 90, SECTOR, (SECTOR - 90) / width)])
        over = random.permutation(len(nulls) - 1) < dice.uniform(f"over_{side}", 0.25, 0.7) * len(nulls)
        excess = (6.5 - nulls[1:] / 60) * random.random(len(over)) ** 1.4
        heights = limit + np.where(over, CLEAR_DB + excess, -CLEAR_DB - random.uniform(0, 3, len(over)))
        deep = random.permutation(len(nulls)) < dice.uniform(f"deep_{side}", 0.2, 0.7) * len(nulls)
        deep[-1] = False  # a reader could not tell whether the end of the cut is a null
        depths = floor + np.where(deep, -1, 0.5) * random.uniform(0, 4.5, len(deep)) + np.where(deep, -1, 1) * CLEAR_DB
        halves.append((nulls, depths, heights))
    (left, *lower), (right, *upper) = halves
    return {
        "nulls_deg": np.concatenate([-left[::-1], right]),
        "nulls_db": np.concatenate([lower[0][::-1], upper[0]]),
        "lobes_db": np.concatenate([lower[1][::-1], [0], upper[1]]),
    }
