"""`plotchain compare`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import printable

if TYPE_CHECKING:
    from plotchain.dataset.loading import Dataset
    from plotchain.reporting.schema import Report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "reports", type=Path, nargs="+", metavar="REPORT", help="JSON reports or accepted baselines, the oldest first"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets the page, figures and tables")
    parser.add_argument(
        "--dataset", type=Path, metavar="PATH", help="to show its plots on the page; a bundled suite is found by itself"
    )


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.comparison import compare_reports
    from plotchain.reporting.render import comparison_files, comparison_findings, comparison_tables, terminal
    from plotchain.reporting.storage import is_ours_or_absent, load_report

    reports, page = list(map(load_report, args.reports)), args.out / comparison_files.PAGE_NAME
    comparison = compare_reports(reports, list(map(str, args.reports)))
    for path in args.reports:
        if path.resolve() == (args.out / comparison_files.JSON_NAME).resolve():
            raise PlotChainError(f"{path}: the comparison would overwrite this report; choose another --out")
    for path in (page, args.out / comparison_files.MARKDOWN_NAME):
        if not is_ours_or_absent(path):
            raise PlotChainError(f"{path}: is not a PlotChain file, but would be replaced; choose another --out")
    dataset = _given_dataset(args.dataset, reports) if args.dataset else _bundled_dataset(reports)
    comparison_files.write_comparison(comparison, reports, dataset, args.out)
    print("\n".join(map(printable, comparison_findings.conclusion(comparison))), end="\n\n")
    for table in [*comparison_tables.main_tables(comparison), *comparison_tables.breakdowns(comparison)]:
        print("\n".join(terminal.table_lines(table)), end="\n\n")
    for line in [*comparison_findings.warnings(comparison), f"page: {page}"]:
        print(printable(line))
    return ExitStatus.PASSED


def _given_dataset(path: Path, reports: Sequence["Report"]) -> "Dataset":
    from plotchain.dataset.loading import load_dataset

    dataset = load_dataset(path)
    if dataset.digest not in {report["dataset"]["sha256"] for report in reports}:
        raise PlotChainError(f"{path}: none of the reports was made on this dataset as it is now")
    return dataset


def _bundled_dataset(reports: Sequence["Report"]) -> "Dataset | None":
    from plotchain._util.installation import frozen_suite
    from plotchain.suites.catalog import SUITES

    for suite in SUITES.keys() & {report["dataset"]["suite"] or "" for report in reports}:
        try:
            return _given_dataset(frozen_suite(suite), reports)
        except PlotChainError:
            continue  # Another seed or size of the suite.
    return None
