"""Check a dataset: checksums, tolerances, duplicates, difficulty split, guessability and readability."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from plotchain._util.errors import PlotChainError
from plotchain._util.text import clip, counted, printable, safe_name
from plotchain.suites.catalog import DEFAULT_SUITE, SUITES

if TYPE_CHECKING:
    from plotchain.suites.audit import Check

_FINDINGS_SHOWN = 50
_LONGEST_FINDING = 400


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dataset",
        nargs="?",
        type=Path,
        metavar="DATASET",
        help=f"a folder or a table (default: suite {DEFAULT_SUITE.name})",
    )
    parser.add_argument("--suite", metavar="NAME", help=f"a bundled suite, in place of DATASET: {', '.join(SUITES)}")
    parser.add_argument("--family", action="append", metavar="MODULES", help="your own families that drew it")
    parser.add_argument("--all", action="store_true", help=f"list every finding, not {_FINDINGS_SHOWN} of each check")


def run(args: argparse.Namespace) -> int:
    from plotchain.suites.audit import audit

    checks = audit(args.dataset, suite=args.suite, family=args.family, progress=sys.stderr.isatty())
    for check in checks:
        mark = "FAIL" if check.findings else ""
        print(printable(f"{mark:4}  {check.name:12}  {check.summary}"))
        _print_details(check.findings, whole=args.all)
        _print_details([f"not checked: {part}" for part in check.not_checked], whole=args.all)
    print(printable(_write_page(args, checks)))
    total = sum(len(check.findings) for check in checks)
    print(counted(total, "finding") if total else "No findings")
    return 1 if total else 0


def _write_page(args: argparse.Namespace, checks: Sequence["Check"]) -> str:
    """Says what became of the page. The checks alone decide the exit status."""
    from plotchain.dataset.loading import load_dataset
    from plotchain.reporting.render.truth_page import write_truth_page

    try:
        dataset = load_dataset(args.dataset, suite=args.suite, verify=False)
        path = Path("reports", f"audit-{safe_name(dataset.name)}.html")
        write_truth_page(path, dataset, [(check.name, check.summary, check.findings) for check in checks])
    except PlotChainError as error:
        return f"There is no page of the truths: {str(error).splitlines()[0]}"
    return f"Before you pay for a run, check the truths on their pictures: {path}"


def _print_details(lines: Sequence[str], *, whole: bool) -> None:
    shown = lines if whole else [clip(line, _LONGEST_FINDING) for line in lines[:_FINDINGS_SHOWN]]
    for line in shown:
        print(f"        {printable(line)}")
    if hidden := len(lines) - len(shown):
        print(f"        and {hidden:,} more; --all lists them")
