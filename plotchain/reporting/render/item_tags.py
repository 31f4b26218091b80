"""The values by which a page filters its items."""

from collections.abc import Iterable, Mapping

from plotchain._util.text import printable
from plotchain.reporting.entries import attempts, is_answered
from plotchain.reporting.rates import difficulty_order
from plotchain.reporting.render import tables, wording
from plotchain.reporting.schema import Attempt, FieldEntry, ItemEntry

# The filters that are about a reply, and not about the item.
FINDINGS = ("cause", "mistake", "status")
FILTERS = ("family", "difficulty", "level", "look", *FINDINGS, "flaky")

# The values of each filter, with their labels.
Filters = dict[str, dict[str, str]]


def tags_of(entry: ItemEntry, probe: str | None) -> dict[str, list[str]]:
    """A finding is listed once for each field or reply that has it, so that the page can count as the tables do."""
    described = {"family": entry["family"], **tables.difficulty_view(entry["difficulty"])}
    if entry["level"] is not None:
        described.setdefault("level", str(entry["level"]))
    if entry["look"] is not None:
        described["look"] = entry["look"]
    tags = {name: [printable(value)] for name, value in described.items()}
    asked = attempts(entry)
    for attempt in asked:
        for name, values in findings_in(attempt, probe).items():
            if name == "status" or is_answered(entry):
                tags.setdefault(name, []).extend(values)
    if asked[1:]:
        tags["flaky"] = ["yes" if {True, False} <= {attempt["passed"] for attempt in asked} else "no"]
    return tags


def findings_in(attempt: Attempt, probe: str | None) -> dict[str, list[str]]:
    fields = attempt["fields"].values()
    found: dict[str, list[str]] = {
        "status": [attempt["status"]],
        "cause": [cause for field in fields for cause in _causes(field, probe)],
        "mistake": [field["mistake"] for field in fields if field["mistake"] and not field["checkpoint"]],
    }
    return {name: values for name, values in found.items() if values}


def _causes(field: FieldEntry, probe: str | None) -> list[str]:
    if field["passed"]:
        return ["wrong_reads"] if field["wrong_reads"] and probe != wording.NO_IMAGE else []
    if field["checkpoint"]:
        return ["checkpoint"]
    # An accepted baseline keeps no causes, but this one follows from its numbers.
    cause = "invented" if field["truth"] is None and field["answer"] is not None else field["cause"]
    causes = ["missed", wording.shown_cause(cause, probe)] if cause else ["missed"]
    return [*causes, "abstained"] if field["abstained"] and field["truth"] is not None else causes


def filters(offered: Mapping[str, Iterable[str]]) -> Filters:
    return {name: {value: _label(name, value) for value in _in_order(name, own)} for name, own in offered.items()}


def _in_order(name: str, values: Iterable[str]) -> list[str]:
    if name == "difficulty":
        return sorted(values, key=difficulty_order)
    return sorted(values, key=lambda value: (len(value) if name == "level" else 0, value))


def _label(name: str, value: str) -> str:
    if name == "mistake":
        return wording.MISTAKE_WORDS[value]
    return wording.cause_word(value) if name == "cause" else wording.status_word(value) if name == "status" else value
