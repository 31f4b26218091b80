"""`plotchain compare`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import aligned, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reports", type=Path, nargs="+", metavar="REPORT", help="JSON reports of the same dataset")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets the page, figures and tables")


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.comparison import compare_reports
    from plotchain.reporting.render.comparison_files import JSON_NAME, PAGE_NAME, tables, warnings, write_comparison
    from plotchain.reporting.storage import is_ours_or_absent, load_report

    comparison = compare_reports(list(map(load_report, args.reports)), list(map(str, args.reports)))
    for path in args.reports:
        if path.resolve() == (args.out / JSON_NAME).resolve():
            raise PlotChainError(f"{path}: the comparison would overwrite this report; choose another --out")
    for path in (args.out / PAGE_NAME, args.out / "compare.md"):
        if not is_ours_or_absent(path):
            raise PlotChainError(f"{path}: is not a PlotChain file, but would be replaced; choose another --out")
    write_comparison(comparison, args.out)
    for table in tables(comparison)[:-1]:
        print("\n".join(aligned([table.header, *table.rows])), end="\n\n")
    for line in [*warnings(comparison), f"page: {args.out / PAGE_NAME}"]:
        print(printable(line))
    return ExitStatus.PASSED
