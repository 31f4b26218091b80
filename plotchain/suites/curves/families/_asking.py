"""Chooses which of a plot's curves to ask for."""

from collections.abc import Sequence
from typing import TypeVar

from plotchain.suites.engine.api import Curve, Dice, Field, Marks, Unfair, absent_like, whole

ASKED = (1, 1, 2, 2, 3)  # curves, by level
FIELDS = ("first", "second", "third")

T = TypeVar("T")


def ask(
    dice: Dice,
    level: int,
    drawn: Sequence[Curve | Marks],
    not_drawn: str,
    units: tuple[str, str],
    *,
    wording: str = 'the curve "{}"',
    path: bool = False,
) -> list[Field]:
    """Returns fields for some of the curves that are fair to ask for.

    One item in ten also asks for `not_drawn`. It still asks for a real curve, so null alone passes no item.
    """
    wanted = ASKED[level - 1]
    if dice.absent:
        wanted = max(1, wanted - 1)
    random = dice.generator("asked")
    reads = {}
    flaw = "there are too few"
    for index in random.permutation(len(drawn)):
        read = whole(drawn[index], path=path)
        if read.fair:
            reads[drawn[index].name] = read
        else:
            flaw = read.flaw
        if len(reads) == wanted:
            break
    else:
        raise Unfair(f"too few curves are fair to ask for: {flaw}")

    asked = list(reads.items())
    if dice.absent:
        asked.insert(random.integers(len(asked) + 1), (not_drawn, absent_like(asked[0][1], not_drawn)))
    return [Field(field, wording.format(name), units, read) for field, (name, read) in zip(FIELDS, asked, strict=False)]


def some_of(dice: Dice, values: Sequence[T], count: int) -> tuple[list[T], T]:
    """Returns `count` of the values in their order, and one that is left out."""
    left_out, *kept = dice.generator("values").permutation(len(values))[: count + 1]
    return [values[index] for index in sorted(kept)], values[left_out]
