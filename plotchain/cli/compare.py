"""`plotchain compare`."""

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.options import declare, given_as_flags, options_of, read
from plotchain._util.text import printable
from plotchain.reporting.gate.limits import Margin

if TYPE_CHECKING:
    from plotchain.dataset.item import Item
    from plotchain.reporting.render.tables import Table
    from plotchain.reporting.schema import Report

_NO_PLOTS = "The dataset was not found, so the page has no plots or questions. To see them, add --dataset=PATH."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "reports",
        type=Path,
        nargs="+",
        metavar="REPORT",
        help="JSON reports or accepted baselines, the oldest first; or the folder of the paper's release",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets the page, figures and tables")
    parser.add_argument(
        "--dataset", type=Path, metavar="PATH", help="to show its plots, if it is not where the reports say"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="print every table, and not only the leaderboard")
    declare(parser.add_argument, options_of(Margin))


def run(args: argparse.Namespace) -> int:
    first, *others = args.reports
    if first.is_dir() and not others:
        _compare_release(first, args)
    else:
        _compare_files(args)
    return ExitStatus.PASSED


def _compare_files(args: argparse.Namespace) -> None:
    from plotchain.reporting.finding import find_datasets
    from plotchain.reporting.storage import load_report

    reports = list(map(load_report, args.reports))
    items = find_datasets(reports, args.reports, args.dataset)
    if args.dataset and not any(items):
        raise PlotChainError(f"{args.dataset}: none of the reports was made on this dataset as it is now")
    _conclude(args, reports, list(map(str, args.reports)), items)


def _compare_release(release: Path, args: argparse.Namespace) -> None:
    from plotchain.paper.results import score_release

    if not (release / "data").is_dir():
        raise PlotChainError(printable(f"{release}: is a folder; name the reports in it, as in {release / '*.json'}"))
    with tempfile.TemporaryDirectory() as scratch:
        dataset, reports, table = score_release(release, Path(scratch, "paper"))
        items = [{item.id: item for item in dataset}] * len(reports)
        _conclude(args, reports, [report["model"] for report in reports], items, [table])


def _conclude(
    args: argparse.Namespace,
    reports: Sequence["Report"],
    sources: Sequence[str],
    items: Sequence[Mapping[str, "Item"]],
    papers_tables: Sequence["Table"] = (),
) -> None:
    from plotchain.reporting.comparison import compare_reports
    from plotchain.reporting.render import comparison_files, comparison_findings, comparison_tables, terminal

    margin = read(Margin, given_as_flags(args, options_of(Margin)))
    comparison = compare_reports(reports, sources, within=margin.within)
    opening = comparison_findings.comparison_opening(comparison, [] if any(items) else [_NO_PLOTS])
    ranking = [comparison_tables.leaderboard(comparison), *papers_tables]
    comparison_files.write_comparison(comparison, reports, items, args.out, opening, ranking=ranking)
    print("\n".join(opening.lines()), end="\n\n")
    for table in [*ranking, *(comparison_tables.details(comparison) if args.verbose else [])]:
        print(table.title, *terminal.table_lines(table), sep="\n", end="\n\n")
    print(printable(f"page: {args.out / comparison_files.PAGE_NAME}"))
