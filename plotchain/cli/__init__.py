"""The `plotchain` command."""

import argparse
import io
import sys
import traceback
from collections.abc import Sequence
from typing import NoReturn

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.terminal import forgiving_output
from plotchain._util.text import printable
from plotchain._util.version import VERSION
from plotchain.cli import accept, audit, choose, compare, export, generate, importing, record, run, trend

_COMMANDS = {
    "run": (run, "run the conformance suite on a model"),
    "record": (record, "fill the cassettes from one process, without scoring"),
    "compare": (compare, "rank reports and test their differences"),
    "choose": (choose, "find the cheapest model that is good enough, in few calls"),
    "trend": (trend, "show runs over time, and test for a slow drift"),
    "accept": (accept, "make a run the new baseline, as a small file that diffs well"),
    "export": (export, "write an answer sheet, an image folder or a table for other tools"),
    "generate": (generate, "write a dataset from a seed"),
    "audit": (audit, "check a dataset for damage, duplicates and guessable answers"),
    "import": (importing, "turn WebPlotDigitizer projects, or the paper's release, into a dataset"),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # argparse would exit with 2, which here means an incomplete run.
        raise PlotChainError(f"{message}; see {self.prog} --help")


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    with forgiving_output():
        try:
            return _dispatch(list(sys.argv[1:] if argv is None else argv))
        except PlotChainError as error:
            for line in str(error).split("\n"):
                print(f"plotchain: {printable(line)}", file=sys.stderr)
            return ExitStatus.CANNOT_RUN
        except KeyboardInterrupt:
            print("plotchain: interrupted", file=sys.stderr)
            return ExitStatus.INCOMPLETE
        except Exception:  # Python's own status would be 1, which here means a regression.
            from plotchain.models.redaction import redact

            print(redact(traceback.format_exc()), file=sys.stderr)
            return ExitStatus.CRASHED


def _dispatch(arguments: list[str]) -> int:
    if arguments[:1] == ["run"] and not {"-h", "--help"} & set(arguments):
        return run.run(argparse.Namespace(for_pytest=arguments[1:]))
    parser = _Parser(prog="plotchain", description="Can this multimodal model read engineering plots?")
    parser.add_argument("--version", action="version", version=f"plotchain {VERSION}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, (module, summary) in _COMMANDS.items():
        module.add_arguments(commands.add_parser(name, help=summary, description=summary, allow_abbrev=False))
    args = parser.parse_args(arguments)
    return int(_COMMANDS[args.command][0].run(args))
