"""The items of one or more runs, as the data from which a page's script builds its list."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.reporting import rates
from plotchain.reporting.entries import attempts
from plotchain.reporting.pairing import pair_items
from plotchain.reporting.render import item_tags, marks, wording
from plotchain.reporting.render.explanations import explanation
from plotchain.reporting.schema import Attempt, ItemEntry, Report

_ALWAYS_OFFERED = ("family", "cause", "status")


class ShownRun(NamedTuple):
    """`items` are those of the report's dataset by id, as far as they are at hand."""

    name: str
    report: Report
    items: Mapping[str, Item]


class _Row(NamedTuple):
    entries: list[dict[str, Any] | None]
    details: dict[str, Any]
    pictured: Item | None


class ItemList:
    """Each row is one item, with its entry in every run that has it. Only the first `listed` runs add rows."""

    def __init__(self, runs: Sequence[ShownRun], listed: int) -> None:
        self._runs = runs
        self._texts: dict[str, int] = {}
        self._offered: dict[str, dict[str, None]] = {name: {} for name in item_tags.FILTERS}
        self._listed = listed
        self._rows = [self._row(entries) for entries in _aligned([run.report["items"] for run in runs], listed)]

    def index(self) -> dict[str, Any]:
        """What the list and its filters need. It stays small, however long the replies are."""
        runs = [
            {"name": printable(run.name), "sawPicture": run.report["probe"] != wording.NO_IMAGE} for run in self._runs
        ]
        words = {name: dict(options) for name, options in self.filters().items()}
        return {"runs": runs, "words": words, "rows": [{"entries": row.entries} for row in self._rows]}

    def details(self) -> dict[str, Any]:
        """What an open item shows, in the order of the index."""
        return {"texts": list(self._texts), "rows": [row.details for row in self._rows]}

    def filters(self) -> dict[str, list[tuple[str, str]]]:
        """Each filter that applies to these items, with its values and their labels."""
        return {
            name: [(value, item_tags.label(name, value)) for value in item_tags.in_order(name, values)]
            for name, values in self._offered.items()
            if values or name in _ALWAYS_OFFERED
        }

    def pictured(self) -> Iterable[Item]:
        """Failures first, since a page opens on them."""
        return (row.pictured for row in sorted(self._rows, key=lambda row: _urgency(row.entries)) if row.pictured)

    def _row(self, entries: Mapping[int, ItemEntry]) -> _Row:
        known = (self._runs[run].items.get(entry["id"]) for run, entry in entries.items())
        item = next(filter(None, known), None)
        is_pictured = any(self._runs[run].report["probe"] != wording.NO_IMAGE for run in entries)
        reads = marks.reads_of(item) if item and is_pictured else {}
        shown = [self._entry(run, entries[run]) if run in entries else None for run in range(len(self._runs))]
        row: dict[str, Any] = {"attempts": {}}
        for run, entry in entries.items():
            row["attempts"][run] = [_attempt(one, item, reads, self._runs[run].report) for one in attempts(entry)]
        if item:
            row["question"], row["prompt"] = self._text(item.question), self._text(item.prompt)
            row["units"], row["formulas"] = dict(item.units), dict(item.derivations)
            row["picture"] = picture_key(item)
        return _Row(shown, row, item if is_pictured else None)

    def _text(self, text: str) -> int:
        """Many items share their wording."""
        return self._texts.setdefault(text, len(self._texts))

    def _entry(self, run: int, entry: ItemEntry) -> dict[str, Any]:
        asked, tags = attempts(entry), item_tags.tags_of(entry, self._runs[run].report["probe"])
        if run < self._listed:
            for name, values in tags.items():
                self._offered[name].update(dict.fromkeys(values))
        final = (field for attempt in asked for field in attempt["fields"].values() if not field["checkpoint"])
        return {
            "id": printable(entry["id"]),
            "share": rates.pass_share(entry),
            "error": max((abs(field["error"]) for field in final if field["error"] is not None), default=None),
            "tags": tags,
            "passes": [attempt["passed"] for attempt in asked],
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
        pairing = pair_items(entries, firsts)
        for entry, first in pairing.pairs:
            row_of[id(first)][run] = entry
        if run < listed:
            rows += [{run: entry} for entry in pairing.only_now]
    return rows


def _urgency(entries: Sequence[Mapping[str, Any] | None]) -> tuple[bool, bool]:
    shares = [entry["share"] for entry in entries if entry]
    return shares[0] == 1, len(set(shares)) == 1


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
