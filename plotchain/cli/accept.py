"""`plotchain accept`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("report", type=Path, metavar="REPORT", help="the JSON report of the run")
    parser.add_argument(
        "--out", type=Path, metavar="FILE", default=Path("baseline.json"), help="default: baseline.json"
    )


def run(args: argparse.Namespace) -> int:
    from plotchain.reporting.baseline_file import write_baseline
    from plotchain.reporting.gate import run_name
    from plotchain.reporting.storage import load_report

    report = load_report(args.report)
    if unanswered := sum(item["passed"] is None for item in report["items"]):
        raise PlotChainError(f"{args.report}: has no reply for {counted(unanswered, 'item')}; finish the run first")
    if doubts := [caveat["message"] for caveat in report["caveats"] if caveat["blocks_gate"]]:
        raise PlotChainError(f"{args.report}: cannot be a baseline: {doubts[0]}")
    if args.out.exists():
        if args.out.samefile(args.report):
            raise PlotChainError(f"{args.out}: the baseline would overwrite its report; pass another --out=FILE")
        try:
            load_report(args.out)
        except PlotChainError:
            raise PlotChainError(f"{args.out}: is not a baseline, but would be replaced; pass another --out") from None
    write_baseline(report, args.out)
    print(printable(f"{args.out} is now {run_name(report)}, with {counted(len(report['items']), 'item')}"))
    return ExitStatus.PASSED
