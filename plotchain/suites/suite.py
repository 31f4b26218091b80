"""What the generator, the audit and the built-in models need to know of a suite."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from plotchain.dataset.item import Item
from plotchain.suites.guessing import FIELDS_LIMIT, ITEMS_LIMIT, AnswerKey


class SuiteItem(Protocol):
    """An item as a suite makes it."""

    def line(self) -> dict[str, Any]:
        """Its line of the dataset."""

    def picture(self) -> bytes:
        """The file at the line's `image_path`."""

    def answer_key(self) -> AnswerKey: ...


@dataclass(frozen=True)
class Suite:
    """Light to import: its functions load matplotlib or scipy only when they are called."""

    name: str
    families: Sequence[str]
    # How many items of each difficulty a family has, before the pattern repeats. None: equally many of each.
    difficulties: Mapping[str, int] | None
    # From a seed, a family and an index.
    make_item: Callable[[int, str, int], SuiteItem]
    # Whether an item of any dataset is one of this suite's.
    made: Callable[[Item], bool]
    blind_constants: Path
    # Answers from an image and a prompt alone, as `--model reference`.
    reader: Callable[[bytes, str], str] | None
    # Why an item's truths are not all in its picture, or nothing if they are.
    readability_problems: Callable[[Item], list[str]]
    # Who finds them, as the subject of a sentence in the audit.
    proved_by: str
    # Whether the proof draws the item again, and so needs the libraries and the arithmetic that first drew it.
    proof_draws_again: bool = False
    # The shares of fields and of items that the best constants may pass.
    guessing_limits: tuple[float, float] = (FIELDS_LIMIT, ITEMS_LIMIT)
    # How many items of each family the blind model is fitted on.
    blind_fit_items: int = 300
