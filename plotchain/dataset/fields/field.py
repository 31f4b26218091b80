"""What every kind of field has, and what each kind must decide for itself."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Set
from dataclasses import dataclass
from typing import Any, ClassVar, Protocol

from plotchain.dataset.fields.verdict import FieldScore
from plotchain.dataset.tolerance import Tolerance


class FoundAnswers(Protocol):
    """What the parser found in a reply, by field name."""

    @property
    def values(self) -> Mapping[str, Any]: ...

    @property
    def nulls(self) -> Set[str]: ...

    @property
    def unreadable(self) -> Set[str]: ...


@dataclass(slots=True, kw_only=True)  # A frozen class takes three times as long to make, and a suite has thousands.
class Field(ABC):
    """One value that an item asks for: how to ask for it, what is right, and how to judge an answer."""

    placeholder: ClassVar[str]  # stands for the value in the prompt's template
    instruction: ClassVar[str]  # tells the model how to write such a value
    schema: ClassVar[dict[str, Any]]  # of the value, for structured output

    name: str
    truth: Any  # None where the plot does not show the value
    unit: str = ""
    checkpoint: bool = False
    derivation: str | None = None
    plotread: Tolerance | None = None
    strict: Tolerance | None = None
    tolerance_cell: str = ""  # where the tolerance stands, if the dataset is a table

    @property
    def definition(self) -> str:
        """What a prompt that is built from a question says about the field, if anything."""
        return f"in {self.unit}" if self.unit else ""

    def tolerance(self, policy: str) -> Tolerance | None:
        """The dataset's own tolerance under `plotread` or `strict`."""
        return self.strict if policy == "strict" else self.plotread

    @abstractmethod
    def judge(self, answers: FoundAnswers, tolerance: Tolerance) -> FieldScore:
        """Takes the field's value out of a reply, and gives its verdict, error and diagnosis."""

    @abstractmethod
    def objection_to(self, tolerance: Tolerance) -> str | None:
        """Why no verdict under this tolerance would mean anything, as the rest of a sentence about it."""

    @abstractmethod
    def identity(self) -> object:
        """The field's part of the item's digest, as JSON values. It must stay the same between releases."""

    @abstractmethod
    def limits(self, tolerance: Tolerance) -> str:
        """The field's part of the policy's digest. It must stay the same between releases."""

    @abstractmethod
    def columns(self, tolerance: Tolerance) -> dict[str, Any]:
        """What an export says about the truth and the answers that pass."""
