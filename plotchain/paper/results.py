"""The paper's results, scored again from the replies in its release."""

from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.text import percent, printable
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.models.names import DEFAULT_TAKE
from plotchain.paper.importer import import_release
from plotchain.reporting.render import wording
from plotchain.reporting.render.tables import Table, TableCell
from plotchain.reporting.schema import Rate, Report
from plotchain.running.evaluate import evaluate

_HEADER = [
    *("Model", "Items", "All fields", "Final fields", "Checkpoints", "Items with all checkpoints"),
    *("Items with every field", "Items, strict", "All fields, strict", "Latency"),
]
_NOTE = (
    "The share that passed. “Strict” is the paper's tighter policy. Its latency counts a reply once for each field. "
    "Its figures for the families are those under “Final fields by family”."
)


class Results(NamedTuple):
    dataset: Dataset
    reports: list[Report]
    table: Table


def score_release(release: Path, scratch: Path) -> Results:
    """The dataset and the cassettes go to `scratch`, a new folder."""
    models = [take.model for take in import_release(release, scratch) if take.take == DEFAULT_TAKE and take.replies]
    if not models:
        raise PlotChainError(printable(f"{release}: has no replies to compare, since results/ holds no raw_*.jsonl"))
    dataset = load_dataset(scratch / "dataset")

    def replayed(model: str, policy: str) -> Report:
        return evaluate(model, dataset=dataset, cassettes=scratch / "cassettes", replay=True, policy=policy)

    reports = [replayed(model, "plotread") for model in models]
    reports.sort(key=lambda report: report["totals"]["items"]["rate"] or 0, reverse=True)
    rows = [_row(report, replayed(report["model"], "strict")) for report in reports]
    return Results(dataset, reports, Table("paper", "The paper's results", _NOTE, _HEADER, rows))


def _row(report: Report, strict: Report) -> list[TableCell]:
    totals = report["totals"]
    rates = [
        *(totals["items"], totals["fields"], totals["final_fields"], totals["checkpoint_fields"]),
        *(totals["items_all_checkpoints"], totals["items_all_fields"]),
        *(strict["totals"]["items"], strict["totals"]["fields"]),
    ]
    latency = wording.seconds(report["latency"]["mean_per_field_s"])
    return [TableCell(report["model"]), *map(_rate_cell, rates), TableCell(latency)]


def _rate_cell(rate: Rate) -> TableCell:
    return TableCell(percent(rate["rate"]), note=wording.fraction(rate))
