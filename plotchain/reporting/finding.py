"""Finds the dataset of a report, for its plots and questions, which a report does not hold."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.reporting.schema import Report
from plotchain.suites.catalog import SUITES


def dataset_items(report: Report, report_path: Path, given: Path | None = None) -> dict[str, Item]:
    """The report's items by id, as far as a dataset still holds them unchanged. The user may have `given` it."""
    if given:
        return _unchanged(report, load_dataset(given))
    for place in _likely_places(report, report_path):
        with suppress(PlotChainError):
            if items := _unchanged(report, load_dataset(place)):
                return items
    return {}


def _likely_places(report: Report, report_path: Path) -> Iterator[Path]:
    dataset = report["dataset"]
    if dataset["path"]:
        folder = report_path.absolute().parent
        yield from (base / dataset["path"] for base in (Path.cwd(), folder, folder.parent))
    if dataset["suite"] in SUITES:
        yield frozen_suite(dataset["suite"])


def _unchanged(report: Report, dataset: Dataset) -> dict[str, Item]:
    if dataset.digest == report["dataset"]["sha256"]:
        return {item.id: item for item in dataset}
    by_content = {item.digest: item for item in dataset}
    return {entry["id"]: by_content[entry["sha256"]] for entry in report["items"] if entry["sha256"] in by_content}
