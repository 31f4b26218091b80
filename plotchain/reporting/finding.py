"""Finds the dataset of a report, for its plots and questions, which a report does not hold."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import frozen_suite
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset, load_dataset
from plotchain.reporting.schema import Report
from plotchain.suites.catalog import SUITES


class FoundDataset(NamedTuple):
    """`items` are the report's by id, as far as the dataset still holds them unchanged."""

    dataset: Dataset | None
    items: dict[str, Item]


def find_dataset(report: Report, report_path: Path, given: Path | None = None) -> FoundDataset:
    """`given` is where the user says that it is."""
    return _find(report, report_path, given, load_dataset)


def find_datasets(reports: Sequence[Report], paths: Sequence[Path], given: Path | None) -> list[dict[str, Item]]:
    """The items of each report. A dataset is loaded once, however many were made on it."""
    load = cache(load_dataset)
    return [_find(report, path, given, load).items for report, path in zip(reports, paths, strict=True)]


def _find(report: Report, report_path: Path, given: Path | None, load: Callable[[Path], Dataset]) -> FoundDataset:
    if given:
        dataset = load(given)
        return FoundDataset(dataset, _unchanged(report, dataset))
    for place in _likely_places(report, report_path):
        with suppress(PlotChainError):
            dataset = load(place)
            if items := _unchanged(report, dataset):
                return FoundDataset(dataset, items)
    return FoundDataset(None, {})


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
