"""Write a suite of plots. A new seed gives a private suite that no model has seen."""

import argparse
import signal
import sys
from pathlib import Path

from plotchain._util.text import counted, printable
from plotchain.suites.catalog import DEFAULT_SUITE, SUITES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to create")
    parser.add_argument(
        "--suite",
        metavar="NAME",
        help=f"{', '.join(SUITES)} (default: {DEFAULT_SUITE.name}, or the one that --family and --levels need)",
    )
    parser.add_argument(
        "--family", action="append", metavar="A,B", help="only these, or your own modules by import name"
    )
    usual_levels = [
        f"{min(suite.levels)}-{max(suite.levels)} in {name}" for name, suite in SUITES.items() if suite.levels
    ]
    parser.add_argument("--levels", metavar="L", help=f"such as 6-8 (default: {', '.join(usual_levels)})")
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="default: 0, the seed of the frozen suite")
    usual_sizes = ", ".join(f"{suite.per_family} in {name}" for name, suite in SUITES.items())
    parser.add_argument("--per-family", type=int, metavar="N", help=f"items of each family (default: {usual_sizes})")
    parser.add_argument("--jobs", type=int, metavar="J", help="processes to draw with (default: all cores)")
    parser.add_argument("--overwrite", action="store_true", help="replace a dataset that is already in DIR")


def run(args: argparse.Namespace) -> int:
    from plotchain.suites.frozen import frozen_among
    from plotchain.suites.generator import generate

    # A cancelled CI job gets SIGTERM; that should clean up as Ctrl-C does.
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        dataset = generate(
            args.out,
            suite=args.suite,
            family=args.family,
            levels=args.levels,
            seed=args.seed,
            per_family=args.per_family,
            jobs=args.jobs,
            overwrite=args.overwrite,
            progress=sys.stderr.isatty(),
        )
    finally:
        signal.signal(signal.SIGTERM, usual)
    print(printable(f"Wrote {counted(len(dataset), 'plot')} of seed {args.seed} to {args.out}"))
    if frozen := frozen_among(dataset.items, dataset):
        print(
            f"{len(frozen):,} of them are the public test plots that come with PlotChain. "
            "For training, or for a private suite, give another --seed."
        )
    return 0
