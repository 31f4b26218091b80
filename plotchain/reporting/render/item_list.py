"""The items of one or more runs, as the data from which a page's script builds its list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.reporting import rates
from plotchain.reporting.entries import attempts
from plotchain.reporting.pairing import Pairing
from plotchain.reporting.render import marks, tables, wording
from plotchain.reporting.render.explanations import explanation
from plotchain.reporting.schema import Attempt, FieldEntry, ItemEntry, Report

Tags = dict[str, list[str]]

_FILTERS = ("family", "difficulty", "level", "look", "cause", "mistake", "status", "flaky")
_ALWAYS_OFFERED = ("family", "cause", "status")


class ShownRun(NamedTuple):
    """`items` are those of the report's dataset by id, as far as they are at hand."""

    name: str
    report: Report
    items: Mapping[str, Item]


class ItemList:
    """Each row is one item, with its entry in every run that has it. Only the first `listed` runs add rows."""

    def __init__(self, runs: Sequence[ShownRun], listed: int) -> None:
        self._runs = runs
        self._texts: dict[str, int] = {}
        self._offered: dict[str, dict[str, None]] = {name: {} for name in _FILTERS}
        self._listed = listed
        self._rows = [self._row(entries) for entries in _aligned([run.report["items"] for run in runs], listed)]

    def data(self) -> dict[str, Any]:
        runs = [
            {"name": printable(run.name), "sawPicture": run.report["probe"] != wording.NO_IMAGE} for run in self._runs
        ]
        words = {name: dict(options) for name, options in self.filters().items()}
        return {"runs": runs, "texts": list(self._texts), "words": words, "rows": [row for row, _ in self._rows]}

    def filters(self) -> dict[str, list[tuple[str, str]]]:
        """Each filter that applies to these items, with its values and their labels."""
        return {
            name: [(value, _label(name, value)) for value in _in_order(name, values)]
            for name, values in self._offered.items()
            if values or name in _ALWAYS_OFFERED
        }

    def pictured(self) -> Iterable[Item]:
        """Failures first, since a page opens on them."""
        rows = sorted(self._rows, key=lambda row: _urgency(row[0]["entries"]))
        return (item for _, item in rows if item)

    def _row(self, entries: Mapping[int, ItemEntry]) -> tuple[dict[str, Any], Item | None]:
        known = (self._runs[run].items.get(entry["id"]) for run, entry in entries.items())
        item = next(filter(None, known), None)
        is_pictured = any(self._runs[run].report["probe"] != wording.NO_IMAGE for run in entries)
        reads = marks.reads_of(item) if item and is_pictured else {}
        shown = [
            self._entry(run, entries[run], item, reads) if run in entries else None for run in range(len(self._runs))
        ]
        row: dict[str, Any] = {"entries": shown}
        if item:
            row["question"], row["prompt"] = self._text(item.question), self._text(item.prompt)
            row["units"], row["formulas"] = dict(item.units), dict(item.derivations)
            row["picture"] = picture_key(item)
        return row, item if is_pictured else None

    def _text(self, text: str) -> int:
        """Many items share their wording."""
        return self._texts.setdefault(text, len(self._texts))

    def _entry(self, run: int, entry: ItemEntry, item: Item | None, reads: Mapping[str, marks.Read]) -> dict[str, Any]:
        report, asked = self._runs[run].report, attempts(entry)
        tags = _tags(entry, report["probe"])
        if run < self._listed:
            for name, values in tags.items():
                self._offered[name].update(dict.fromkeys(values))
        final = (field for attempt in asked for field in attempt["fields"].values() if not field["checkpoint"])
        return {
            "id": printable(entry["id"]),
            "share": rates.pass_share(entry),
            "error": max((abs(field["error"]) for field in final if field["error"] is not None), default=None),
            "tags": tags,
            "attempts": [_attempt(attempt, item, reads, report) for attempt in asked],
        }


def picture_key(item: Item) -> str:
    """Several questions may share a picture."""
    return item.image_sha256[:16]


def _aligned(runs: Sequence[Sequence[ItemEntry]], listed: int) -> list[dict[int, ItemEntry]]:
    rows: list[dict[int, ItemEntry]] = []
    for run, entries in enumerate(runs):
        # Copies, since one report may be given twice.
        firsts = [next(iter(row.values())).copy() for row in rows]
        row_of = {id(first): row for first, row in zip(firsts, rows, strict=True)}
        pairing = Pairing.of(entries, firsts)
        for entry, first in pairing.pairs:
            row_of[id(first)][run] = entry
        if run < listed:
            rows += [{run: entry} for entry in pairing.only_now]
    return rows


def _urgency(entries: Sequence[Mapping[str, Any] | None]) -> tuple[bool, bool]:
    shares = [entry["share"] for entry in entries if entry]
    return shares[0] == 1, len(set(shares)) == 1


def _tags(entry: ItemEntry, probe: str | None) -> Tags:
    asked = attempts(entry)
    fields = [field for attempt in asked for field in attempt["fields"].values()] if entry["passed"] is not None else []
    tags = {"family": [entry["family"]]} | {k: [v] for k, v in tables.difficulty_view(entry["difficulty"]).items()}
    if "level" in entry:
        tags.setdefault("level", [str(entry["level"])])
    if "look" in entry:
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


def _attempt(attempt: Attempt, item: Item | None, reads: Mapping[str, marks.Read], report: Report) -> dict[str, Any]:
    """A field is a list, to keep the page's start small. `fieldsOf` in item.js names its parts."""
    fields = [
        [
            *(name, field["answer"], field["truth"], field["allowed"], field["error"]),
            *(field["passed"], field["checkpoint"], field["abstained"]),
            field["cause"] and wording.cause_word(wording.shown_cause(field["cause"], report["probe"])),
            explanation(name, attempt["fields"], item, report),
            reads[name].marks(field) if name in reads else None,
        ]
        for name, field in attempt["fields"].items()
    ]
    shown = {"passed": attempt["passed"], "fields": fields, "reply": attempt["reply"] and attempt["reply"]["text"]}
    if attempt["status"] != "ok":
        shown["trouble"] = attempt["problem"] or f"The reply is {wording.status_word(attempt['status'])}."
    return shown


def _in_order(name: str, values: Iterable[str]) -> list[str]:
    if name == "difficulty":
        return sorted(values, key=tables.difficulty_order)
    return sorted(values, key=lambda value: (len(value) if name == "level" else 0, value))


def _label(name: str, value: str) -> str:
    if name == "mistake":
        return wording.MISTAKE_WORDS[value]
    return wording.cause_word(value) if name == "cause" else wording.status_word(value) if name == "status" else value
