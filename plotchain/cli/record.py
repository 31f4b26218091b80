"""`plotchain record`."""

import argparse
import sys
from typing import TYPE_CHECKING

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.memory import collect_rarely
from plotchain._util.options import declare, given_as_flags
from plotchain._util.terminal import redacted_output
from plotchain._util.text import counted, printable, quoted
from plotchain.running.options import RECORDING_OPTIONS, RunOptions

if TYPE_CHECKING:
    from plotchain.reporting.schema import Report
    from plotchain.running.run import Run

_DEFAULT_CONCURRENCY = 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    declare(parser.add_argument, RECORDING_OPTIONS)


def run(args: argparse.Namespace) -> int:
    collect_rarely()
    from plotchain.models.redaction import redact
    from plotchain.running.run import Run

    given = given_as_flags(args, RECORDING_OPTIONS)
    if "model" not in given:
        raise PlotChainError("record needs --model")
    with redacted_output(redact):
        recording = Run(RunOptions.read(given))
        if not recording.source.may_call:
            raise PlotChainError(
                f"{quoted(recording.options.model.label)} is computed afresh and has nothing to record"
            )
        recording.prepare(writes_files=False)
        if recording.options.calling.dry_run:
            print("\n".join(recording.estimate()))
            return ExitStatus.PASSED
        _make_calls(recording)
    conclusion = recording.conclude()
    if conclusion.cannot_run or conclusion.report is None:
        raise PlotChainError(conclusion.cannot_run)
    print("\n".join(map(printable, _summary(recording, conclusion.report))))
    return ExitStatus.INCOMPLETE if conclusion.gaps else ExitStatus.PASSED


def _make_calls(recording: "Run") -> None:
    from tqdm import tqdm

    from plotchain.running.sources.base import Consumer

    def notify(message: str) -> None:
        # No lock: this may run in a signal handler.
        tqdm.write(printable(f"plotchain: {message}"), file=sys.stderr, nolock=True)

    consumer = Consumer(concurrency=recording.options.calling.concurrency or _DEFAULT_CONCURRENCY)
    for _ in tqdm(recording.results(notify, consumer), total=len(recording.items), unit="item", disable=None):
        pass


def _summary(recording: "Run", report: "Report") -> list[str]:
    from plotchain.reporting.render import findings

    sources = report["sources"]
    lacking = report["replies"]["error"] + report["replies"]["missing"]
    return [
        f"{sources['live']} recorded, {sources['replayed']} there already, {lacking} without a reply; "
        f"{counted(report['retries'], 'retry')}; cost {findings.cost(report['cost'])}",
        f"recording: {recording.source.place}",
        *findings.troubles(report, recording.entries.values()),
    ]
