"""Check a dataset: checksums, duplicates, difficulty split, guessability and readability."""

import argparse
import sys
from pathlib import Path

from plotchain._util.text import clip, counted, printable

_FINDINGS_SHOWN = 50


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "dataset", nargs="?", type=Path, metavar="DATASET", help="a folder or a table (default: suite v1)"
    )
    parser.add_argument("--suite", metavar="NAME", help="a bundled suite, v1 or v2, in place of DATASET")
    parser.add_argument("--family", action="append", metavar="MODULES", help="your own families that drew it")
    parser.add_argument("--all", action="store_true", help=f"list every finding, not {_FINDINGS_SHOWN} of each check")


def run(args: argparse.Namespace) -> int:
    from plotchain.suites.audit import audit

    checks = audit(args.dataset, suite=args.suite, family=args.family, progress=sys.stderr.isatty())
    for check in checks:
        print(printable(f"{'FAIL' if check.findings else '':4}  {check.name:12}  {check.summary}"))
        shown = check.findings if args.all else check.findings[:_FINDINGS_SHOWN]
        for finding in shown:
            print(f"        {printable(finding if args.all else clip(finding, 400))}")
        if hidden := len(check.findings) - len(shown):
            print(f"        and {hidden:,} more; --all lists them")
    total = sum(len(check.findings) for check in checks)
    print(counted(total, "finding") if total else "No findings")
    return 1 if total else 0
