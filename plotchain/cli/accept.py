"""`plotchain accept`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus
from plotchain._util.text import counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, metavar="REPORT", help="the JSON report of the run")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", default=Path("baseline.json"), help="default: baseline.json"
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="also replace a baseline of more items, or of another dataset"
    )


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.accepting import accept
    from plotchain.reporting.naming import run_name

    report = accept(args.report, args.out, overwrite=args.overwrite)
    print(printable(f"{args.out} is now {run_name(report)}, with {counted(len(report['items']), 'item')}"))
    return ExitStatus.PASSED
