"""`plotchain trend`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus
from plotchain._util.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT", help="JSON reports, in any order")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", required=True, help="gets index.html, trend.json and trend.md"
    )


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.finding import find_dataset
    from plotchain.reporting.render import comparison_files, terminal, trend_files, trend_findings
    from plotchain.reporting.storage import load_report
    from plotchain.reporting.trend import find_trend, oldest_first

    given = list(map(load_report, args.reports))
    order = oldest_first(given)
    reports = [given[position] for position in order]
    paths = [args.reports[position] for position in order]
    trend = find_trend(reports, list(map(str, paths)))
    trend_files.write_trend(trend, reports, find_dataset(reports[-1], paths[-1]).items, args.out)
    print("\n".join(trend_findings.trend_opening(trend).lines()), end="\n\n")
    print("\n".join(terminal.table_lines(trend_findings.runs_table(trend))), end="\n\n")
    print(printable(f"page: {args.out / comparison_files.PAGE_NAME}"))
    return ExitStatus.PASSED
