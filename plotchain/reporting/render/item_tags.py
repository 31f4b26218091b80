"""The values by which a page filters its items."""

from collections.abc import Iterable

from plotchain._util.text import printable
from plotchain.reporting.entries import attempts, is_answered
from plotchain.reporting.rates import difficulty_order
from plotchain.reporting.render import tables, wording
from plotchain.reporting.schema import FieldEntry, ItemEntry

FILTERS = ("family", "difficulty", "level", "look", "cause", "mistake", "status", "flaky")


def tags_of(entry: ItemEntry, probe: str | None) -> dict[str, list[str]]:
    asked = attempts(entry)
    fields = [field for attempt in asked for field in attempt["fields"].values()] if is_answered(entry) else []
    tags = {"family": [entry["family"]]} | {k: [v] for k, v in tables.difficulty_view(entry["difficulty"]).items()}
    if entry["level"] is not None:
        tags.setdefault("level", [str(entry["level"])])
    if entry["look"] is not None:
        tags["look"] = [entry["look"]]
    tags = {name: [printable(values[0])] for name, values in tags.items()}
    tags["status"] = list(dict.fromkeys(attempt["status"] for attempt in asked))
    if causes := [cause for field in fields for cause in _causes(field, probe)]:
        tags["cause"] = list(dict.fromkeys(causes))
    if mistakes := [field["mistake"] for field in fields if field["mistake"] and not field["checkpoint"]]:
        tags["mistake"] = list(dict.fromkeys(mistakes))
    if asked[1:]:
        tags["flaky"] = ["yes" if {True, False} <= {attempt["passed"] for attempt in asked} else "no"]
    return tags


def _causes(field: FieldEntry, probe: str | None) -> list[str]:
    if field["passed"]:
        return ["wrong_reads"] if field["wrong_reads"] and probe != wording.NO_IMAGE else []
    if field["checkpoint"]:
        return ["checkpoint"]
    # An accepted baseline keeps no causes, but this one follows from its numbers.
    cause = "invented" if field["truth"] is None and field["answer"] is not None else field["cause"]
    causes = [wording.shown_cause(cause, probe)] if cause else []
    return [*causes, "abstained"] if field["abstained"] and field["truth"] is not None else causes


def in_order(name: str, values: Iterable[str]) -> list[str]:
    if name == "difficulty":
        return sorted(values, key=difficulty_order)
    return sorted(values, key=lambda value: (len(value) if name == "level" else 0, value))


def label(name: str, value: str) -> str:
    if name == "mistake":
        return wording.MISTAKE_WORDS[value]
    return wording.cause_word(value) if name == "cause" else wording.status_word(value) if name == "status" else value
