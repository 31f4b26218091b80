"""What an open item shows, as data for the page's script."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from plotchain.dataset.item import Item
from plotchain.reporting.entries import attempts, brief
from plotchain.reporting.render import item_tags, marks, wording
from plotchain.reporting.render.curve_marks import DrawnCurve, curves_of
from plotchain.reporting.render.explanations import explanation
from plotchain.reporting.render.pictures import picture_key
from plotchain.reporting.schema import Attempt, FieldEntry, ItemEntry, Report


class Texts(dict[str, int]):
    """Gives each text a number. Many items share their wording, and a page holds it once."""

    def __missing__(self, text: str) -> int:
        self[text] = len(self)
        return self[text]


class ShownField(NamedTuple):
    """A list in the page, to keep that small. `fieldsOf` in item.js names its parts again."""

    name: str
    truth: float | str | None
    allowed: tuple[float, float] | None
    checkpoint: bool
    marks: marks.NumberMarks | None
    curve: Mapping[str, Any] | None
    answer: float | str | None = None
    error: float | None = None
    passed: bool = True
    abstained: bool = False
    cause: str | None = None
    explanation: str = ""


def question_of(item: Item, texts: Texts) -> dict[str, Any]:
    return {
        "question": texts[item.question],
        "prompt": texts[item.prompt],
        "units": dict(item.units),
        "formulas": dict(item.derivations),
        "picture": picture_key(item),
    }


def outlines(curves: Mapping[str, DrawnCurve]) -> dict[str, Any]:
    return {"curves": {name: curve.outline() for name, curve in curves.items()}} if curves else {}


class ItemDetails:
    """One item with its entry in each run, by the run's position. `item` is None if the dataset is not at hand."""

    def __init__(self, entries: Mapping[int, ItemEntry], item: Item | None, *, is_pictured: bool) -> None:
        self._entries = entries
        self._item = item
        pictured = item if is_pictured else None
        self._reads = marks.reads_of(pictured) if pictured else {}
        self._curves = curves_of((one["fields"] for entry in entries.values() for one in attempts(entry)), pictured)

    def data(self, reports: Mapping[int, Report], texts: Texts) -> dict[str, Any]:
        asked = {
            run: [self._attempt(one, reports[run], is_repeat="repeats" in entry) for one in attempts(entry)]
            for run, entry in self._entries.items()
        }
        question = question_of(self._item, texts) if self._item else {}
        return {"attempts": asked, **question, **outlines(self._curves)}

    def _attempt(self, attempt: Attempt, report: Report, *, is_repeat: bool) -> dict[str, Any]:
        reply = attempt["reply"]
        fields = [self._field(name, attempt["fields"], report) for name in attempt["fields"]]
        shown: dict[str, Any] = {"passed": attempt["passed"], "fields": fields, "reply": reply and reply["text"]}
        if attempt["status"] != "ok":
            shown["trouble"] = attempt["problem"] or f"The reply is {wording.status_word(attempt['status'])}."
        if reply and reply["trace"]:
            shown["steps"] = reply["trace"]
        if is_repeat:
            shown["tags"] = item_tags.findings_in(attempt, report["probe"])
        return shown

    def _field(self, name: str, fields: Mapping[str, FieldEntry], report: Report) -> ShownField:
        field = fields[name]
        read = self._reads.get(name)
        curve = self._curves.get(name)
        return ShownField(
            name=name,
            truth=brief(field["truth"]),
            allowed=field["allowed"],
            checkpoint=field["checkpoint"],
            marks=read.marks(field["truth"], field["answer"], field["allowed"]) if read and not curve else None,
            curve=curve.marks(field) if curve else None,
            answer=brief(field["answer"]),
            error=field["error"],
            passed=field["passed"],
            abstained=field["abstained"],
            cause=field["cause"] and wording.cause_word(wording.shown_cause(field["cause"], report["probe"])),
            explanation=explanation(name, fields, self._item, report),
        )
