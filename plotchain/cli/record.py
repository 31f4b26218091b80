"""`plotchain record`."""

import argparse

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import quoted
from plotchain.running import flags

_MOST_THREADS = 1024


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.declare(parser.add_argument, flags.CALLING)
    parser.add_argument("--concurrency", type=int, default=8, metavar="N", help="calls at once (default: 8)")


def run(args: argparse.Namespace) -> int:
    from plotchain.running.options import RunOptions
    from plotchain.running.plan import Run

    given = flags.given(args)
    if "--model" not in given:
        raise PlotChainError("record needs --model")
    if not 1 <= args.concurrency <= _MOST_THREADS:
        raise PlotChainError(f"--concurrency must be from 1 to {_MOST_THREADS}, not {args.concurrency}")
    options = RunOptions.parse(given)
    if options.model.built_in:
        raise PlotChainError(f"{quoted(options.model.name)} is computed afresh and has nothing to record")
    planned = Run(options)
    planned.check_ready()
    if options.dry_run:
        from plotchain.running.calling.estimate import describe_plan

        print("\n".join(describe_plan(planned, planned.requests)))
        return ExitStatus.PASSED

    from plotchain.running.bulk import record_all

    return record_all(planned, args.concurrency)
