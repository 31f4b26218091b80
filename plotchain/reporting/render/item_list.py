"""The items of one or more runs, as the data from which a page's script builds its list."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.reporting import rates
from plotchain.reporting.entries import attempts
from plotchain.reporting.pairing import pair_items
from plotchain.reporting.render import item_tags, wording
from plotchain.reporting.render.item_details import ItemDetails, Texts
from plotchain.reporting.schema import ItemEntry, Report

_ALWAYS_OFFERED = ("family", "cause", "status")

# One item's entry in every run that has it, by the run's position.
_Row = dict[int, ItemEntry]


class ShownRun(NamedTuple):
    """`items` are those of the report's dataset by id, as far as they are at hand."""

    name: str
    report: Report
    items: Mapping[str, Item]

    @property
    def saw_picture(self) -> bool:
        return self.report["probe"] != wording.NO_IMAGE


class ItemList:
    """Only the first `listed` runs add rows."""

    def __init__(self, runs: Sequence[ShownRun], listed: int) -> None:
        self._runs = runs
        self._rows = _aligned([run.report["items"] for run in runs], listed)
        self._offered: dict[str, set[str]] = {name: set() for name in item_tags.FILTERS}
        self._listed = listed
        self._index = [
            [self._entry(run, row[run]) if run in row else None for run in range(len(runs))] for row in self._rows
        ]

    def index(self) -> dict[str, Any]:
        runs = [
            {
                "name": printable(run.name),
                "sawPicture": run.saw_picture,
                "keepsCauses": run.report["kind"] == "report",
                # Its zooms are then parts of a picture that the page does not have.
                "isPreprocessed": "preprocess" in (run.report["settings"] or {}),
            }
            for run in self._runs
        ]
        return {"runs": runs, "rows": [{"entries": entries} for entries in self._index]}

    def details(self, texts: Texts) -> Iterator[dict[str, Any]]:
        reports = {position: run.report for position, run in enumerate(self._runs)}
        for row in self._rows:
            yield ItemDetails(row, self._item(row), is_pictured=self._is_pictured(row)).data(reports, texts)

    def filters(self) -> item_tags.Filters:
        return item_tags.filters({name: own for name, own in self._offered.items() if own or name in _ALWAYS_OFFERED})

    def pictured(self) -> Iterable[Item]:
        """Failures first, since a page opens on them."""
        rows = sorted(zip(self._index, self._rows, strict=True), key=lambda indexed: _urgency(indexed[0]))
        return filter(None, (self._item(row) for _, row in rows if self._is_pictured(row)))

    def _item(self, row: _Row) -> Item | None:
        known = (self._runs[run].items.get(entry["id"]) for run, entry in row.items())
        return next(filter(None, known), None)

    def _is_pictured(self, row: _Row) -> bool:
        return any(self._runs[run].saw_picture for run in row)

    def _entry(self, run: int, entry: ItemEntry) -> dict[str, Any]:
        asked = attempts(entry)
        tags = item_tags.tags_of(entry, self._runs[run].report["probe"])
        for name, values in tags.items():
            if run < self._listed or name in item_tags.FINDINGS:
                self._offered[name].update(values)
        final = (field for attempt in asked for field in attempt["fields"].values() if not field["checkpoint"])
        return {
            "id": printable(entry["id"]),
            "share": rates.pass_share(entry),
            "error": max((abs(field["error"]) for field in final if field["error"] is not None), default=None),
            "tags": {name: Counter(values) for name, values in tags.items()},
            "passes": [attempt["passed"] for attempt in asked],
        }


def _aligned(runs: Sequence[Sequence[ItemEntry]], listed: int) -> list[_Row]:
    rows: list[_Row] = []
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
