"""`plotchain compare`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.options import declare, given_as_flags, options_of, read
from plotchain._util.text import printable
from plotchain.reporting.gate.limits import Margin

_NO_PLOTS = "The dataset was not found, so the page has no plots or questions. To see them, add --dataset=PATH."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "reports", type=Path, nargs="+", metavar="REPORT", help="JSON reports or accepted baselines, the oldest first"
    )
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets the page, figures and tables")
    parser.add_argument(
        "--dataset", type=Path, metavar="PATH", help="to show its plots, if it is not where the reports say"
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="print every table, and not only the leaderboard")
    declare(parser.add_argument, options_of(Margin))


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.comparison import compare_reports
    from plotchain.reporting.finding import find_dataset
    from plotchain.reporting.render import comparison_files, comparison_findings, comparison_tables, terminal
    from plotchain.reporting.storage import load_report

    reports = list(map(load_report, args.reports))
    margin = read(Margin, given_as_flags(args, options_of(Margin)))
    comparison = compare_reports(reports, list(map(str, args.reports)), within=margin.within)
    items = [find_dataset(report, path, args.dataset).items for report, path in zip(reports, args.reports, strict=True)]
    if args.dataset and not any(items):
        raise PlotChainError(f"{args.dataset}: none of the reports was made on this dataset as it is now")
    notes = [] if any(items) else [_NO_PLOTS]
    opening = comparison_findings.comparison_opening(comparison, notes)
    comparison_files.write_comparison(comparison, reports, items, args.out, opening)
    print("\n".join(opening.lines()), end="\n\n")
    details = comparison_tables.details(comparison) if args.verbose else []
    for table in [comparison_tables.leaderboard(comparison), *details]:
        print(table.title, *terminal.table_lines(table), sep="\n", end="\n\n")
    print(printable(f"page: {args.out / comparison_files.PAGE_NAME}"))
    return ExitStatus.PASSED
