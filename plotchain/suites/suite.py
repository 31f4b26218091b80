"""What the generator, the audit and the built-in models need to know of a suite."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar, Protocol, Self

from plotchain.dataset.item import Item
from plotchain.suites.guessing import AnswerKey, GuessingLimits


@cache
def folder_of(package: str) -> Path:
    return Path(str(files(package)))


class SuiteItem(Protocol):
    """An item as a suite makes it."""

    def line(self) -> dict[str, Any]:
        """Returns its line of the dataset."""

    def picture(self) -> bytes:
        """Returns the file at the line's `image_path`."""

    def answer_key(self) -> AnswerKey:
        """Returns what counts as right on it, without drawing it."""


@dataclass(frozen=True, kw_only=True)
class Suite(ABC):
    """Families of plots, and how to draw and prove them.

    Every run imports the suites, so their methods load numpy or matplotlib only when they are called.
    """

    # Who finds the readability problems, as the subject of a sentence in the audit.
    proved_by: ClassVar[str]

    name: str
    package: str  # holds `families/` and `blind.json`
    families: tuple[str, ...]
    per_family: int = 30  # items, in the frozen suite and by default
    # The levels that take turns within a family, if the suite has any.
    levels: tuple[int, ...] = ()
    # How many items of each difficulty a family has, before the pattern repeats. None: equally many of each.
    difficulties: Mapping[str, int] | None = field(default=None, compare=False)
    # Answers from an image and a prompt alone, as `--model reference`.
    reader: Callable[[bytes, str], str] | None = None
    guessing_limits: GuessingLimits = field(default_factory=GuessingLimits)

    @property
    def blind_constants(self) -> Path:
        return folder_of(self.package) / "blind.json"

    @property
    def manifest_name(self) -> str:
        """The name under which a dataset of these families is stored."""
        return self.name

    @abstractmethod
    def narrowed(self, families: Sequence[str], levels: Sequence[int]) -> Self:
        """Returns the suite with only these families and levels. An empty list leaves the suite's own."""

    @abstractmethod
    def make_item(self, seed: int, family: str, index: int) -> SuiteItem:
        """Returns the item that a seed has at this place in a family."""

    @abstractmethod
    def made(self, item: Item) -> bool:
        """Tells whether an item of any dataset is one of this suite's."""

    @abstractmethod
    def readability_problems(self, item: Item, *, drawn_elsewhere: bool) -> list[str] | None:
        """Lists why an item's truths are not all in its picture, or returns None if that cannot be told.

        `drawn_elsewhere` says that other libraries, or another kind of processor, drew the item.
        """
