"""The page of an audit: a dataset's own truths on its pictures, for its owner to check before any call is paid for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from plotchain._util.text import clip, counted, printable
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.item import UNRATED, Item
from plotchain.dataset.loading import Dataset
from plotchain.reporting.entries import brief
from plotchain.reporting.render import item_tags, marks
from plotchain.reporting.render.curve_marks import DrawnCurve
from plotchain.reporting.render.file_kinds import AUDIT_PAGE_FILE
from plotchain.reporting.render.html import write_page
from plotchain.reporting.render.html_parts import table_section
from plotchain.reporting.render.item_details import ShownField, Texts, outlines, question_of
from plotchain.reporting.render.opening import Opening, Sentence, typed
from plotchain.reporting.render.tables import Table, TableCell, difficulty_view

_POLICY = "plotread"
_OPEN_AT_FIRST = 40
_FINDINGS_SHOWN = 20
_LONGEST_FINDING = 400


def write_truth_page(path: Path, dataset: Dataset, checks: Sequence[tuple[str, str, Sequence[str]]]) -> None:
    """Each of the `checks` is a name, a summary and its findings."""
    rows = [[TableCell(name), TableCell(_check_text(summary, findings))] for name, summary, findings in checks]
    write_page(
        path,
        AUDIT_PAGE_FILE,
        _opening(dataset, sum(len(findings) for _, _, findings in checks)),
        table_section(Table("checks", "Checks", "", ["Check", "Result"], rows, "prose")),
        _Truths(dataset.items),
        {"outcomes": [], "defaults": {"run": "Truth"}, "openAtFirst": _OPEN_AT_FIRST, "truthsOnly": True},
    )


def _check_text(summary: str, findings: Sequence[str]) -> str:
    lines = [f"✗ {clip(finding, _LONGEST_FINDING)}" for finding in findings[:_FINDINGS_SHOWN]]
    if hidden := len(findings) - len(lines):
        lines.append(f"and {hidden:,} more, which --all prints")
    return "\n".join([summary, *lines])


def _opening(dataset: Dataset, findings: int) -> Opening:
    look = "Look at each plot"
    steps = [Sentence(f"{look}, and check that the truths are what it shows.", {look: {"section": "items"}})]
    if any(item.curve_units for item in dataset):
        steps.append(
            Sentence("A curve must run inside its green band from end to end. If it leaves it, trace it again.")
        )
    run = f"`plotchain run --dataset={typed(dataset.table or dataset.root)} --model=NAME --dry-run`"
    steps.append(Sentence(f"Then see what a run would cost: {run}."))
    if findings:
        steps.insert(0, Sentence("Mend what the checks list.", {"the checks": {"section": "checks"}}))
    found = f"The audit has {counted(findings, 'finding')}." if findings else "The audit finds nothing wrong."
    return Opening(
        title=f"Audit of {dataset.name}",
        asked=f"These are the answers that count as right for {counted(len(dataset), 'item')}. No model was asked.",
        conclusion=found,
        evidence=[
            Sentence("It cannot tell whether a truth that you entered is right, and a wrong one fails a good model.")
        ],
        next_steps=steps,
        mood="unsure" if findings else "neutral",
    )


class _Truths:
    """The items as a page's list, in which the truth takes the place of a run."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items

    def index(self) -> dict[str, Any]:
        entries: Iterator[dict[str, Any]] = (
            {"id": printable(item.id), "share": 1, "error": None, "tags": _tags(item), "passes": []}
            for item in self._items
        )
        return {"runs": [{"name": "Truth", "sawPicture": True}], "rows": [{"entries": [entry]} for entry in entries]}

    def details(self, texts: Texts) -> Iterator[dict[str, Any]]:
        for item in self._items:
            reads = marks.reads_of(item)
            curves = {field.name: _curve(field) for field in item.asked if isinstance(field, CurveField)}
            fields = [_shown(field, reads.get(field.name)) for field in item.asked]
            attempt = {"passed": True, "fields": fields, "reply": None}
            yield {"attempts": {0: [attempt]}, **question_of(item, texts), **outlines(curves)}

    def filters(self) -> item_tags.Filters:
        offered = defaultdict[str, set[str]](set)
        for item in self._items:
            for name, values in _tags(item).items():
                offered[name].update(values)
        return item_tags.filters(offered)

    def pictured(self) -> Iterable[Item]:
        return self._items


def _tags(item: Item) -> dict[str, dict[str, int]]:
    difficulty = {} if item.difficulty == UNRATED else difficulty_view(item.difficulty)
    return {name: {printable(value): 1} for name, value in {"family": item.family, **difficulty}.items()}


def _curve(field: CurveField) -> DrawnCurve:
    tolerance = field.tolerance(_POLICY)
    return DrawnCurve.of_field(field, tolerance.relative if tolerance else 0)


def _shown(field: Field, read: marks.PlacedRead | None) -> ShownField:
    if isinstance(field, CurveField):
        points = brief(field.truth.points) if field.truth else None
        return ShownField(field.name, points, None, field.checkpoint, None, {"answer": [], "miss": None})
    tolerance = field.tolerance(_POLICY)
    allowed = tolerance.limits(field.truth) if tolerance and field.truth is not None else None
    placed = read.marks(field.truth, None, allowed) if read else None
    return ShownField(field.name, field.truth, allowed, field.checkpoint, placed, None)
