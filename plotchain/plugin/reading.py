"""What a test of one plot works with."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from plotchain.dataset.item import Item
from plotchain.reporting.schema import ItemEntry
from plotchain.scoring.policy import Policy


class Answers(dict[str, Any]):
    """What the model answered, by field. None is an explicit null, and a field that it left out is absent.

    Of several repeats, these are the answers of the first that failed, if any did.
    """

    def __init__(self, entry: ItemEntry) -> None:
        fields = entry["fields"].items()
        super().__init__((name, one["answer"]) for name, one in fields if one["answer"] is not None or one["abstained"])
        self.entry = entry


@dataclass(frozen=True, slots=True)
class Reading:
    item: Item
    policy: Policy
    answers: Answers

    def __repr__(self) -> str:
        return f"<Reading of {self.item.id}>"


class _Given(NamedTuple):
    values: dict[str, Any]
    nulls: set[str]
    unreadable: set[str]


@dataclass(frozen=True, eq=False)
class Within:
    item: Item
    policy: Policy

    def __eq__(self, answers: object) -> bool:
        if not isinstance(answers, dict):
            return NotImplemented
        values = {field.name: answers.get(field.name) for field in self.item.asked}
        nulls = {name for name, value in answers.items() if value is None}
        given = _Given(values, nulls, unreadable=set())
        final = (field for field in self.item.asked if not field.checkpoint)
        return all(field.judge(given, self.policy.tolerance_of(self.item, field)).passed for field in final)

    def __repr__(self) -> str:
        return f"within({self.item.id!r}, {self.policy.name!r})"


def within(item: Item, policy: Policy) -> Within:
    """Equal to any answers whose final fields all lie within the item's tolerances, in the manner of pytest.approx."""
    return Within(item, policy)
