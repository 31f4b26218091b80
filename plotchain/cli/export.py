"""`plotchain export`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.options import Given, declare, flag_of, given_as_flags, options_of, read
from plotchain._util.text import counted, printable
from plotchain.running.options import Judging
from plotchain.running.selection import Selection

_OPTIONS = options_of(Selection) + [option for option in options_of(Judging) if option.keyword in ("policy", "report")]
_SELECTING = {option.keyword for option in options_of(Selection)}
_KEYWORDS_OF_FORMAT = {
    "sheet": _SELECTING,
    "huggingface": _SELECTING | {"policy"},
    "chat": _SELECTING | {"policy"},
    "csv": {"report", "dataset"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = (
        "sheet: pictures and prompts to answer; huggingface: an image folder; chat: conversations to train on; "
        "csv: the fields of a --report"
    )
    parser.add_argument("--format", choices=list(_KEYWORDS_OF_FORMAT), required=True, help=formats)
    parser.add_argument("--out", type=Path, required=True, metavar="PATH", help="a new folder, or for csv a file")
    declare(parser.add_argument, _OPTIONS)


def run(args: argparse.Namespace) -> int:
    given = given_as_flags(args, _OPTIONS)
    if unfit := sorted(given.keys() - _KEYWORDS_OF_FORMAT[args.format]):
        raise PlotChainError(f"{flag_of(unfit[0])} does not apply to --format={args.format}")
    items = _export_report(given, args.out) if args.format == "csv" else _export_items(given, args.format, args.out)
    print(printable(f"Wrote {counted(items, 'item')} to {args.out}"))
    return ExitStatus.PASSED


def _export_report(given: Given, out: Path) -> int:
    from plotchain.exporting.table import write_fields_csv
    from plotchain.reporting.finding import find_dataset
    from plotchain.reporting.storage import load_report

    path = read(Judging, given).report
    if path is None:
        raise PlotChainError("--format=csv needs --report=FILE")
    report = load_report(path)
    found = find_dataset(report, path, read(Selection, given).dataset)
    write_fields_csv(report, found, out)
    if not found.items:
        print("The dataset was not found, so the questions, units and pictures are left empty; pass --dataset")
    return len(report["items"])


def _export_items(given: Given, kind: str, out: Path) -> int:
    from plotchain.exporting.chat import write_conversations
    from plotchain.exporting.huggingface import write_image_folder
    from plotchain.exporting.sheet import write_sheet
    from plotchain.scoring.policy import load_policy

    selection = read(Selection, given)
    dataset = selection.load_dataset()
    items = selection.choose(dataset.items).items
    if kind == "sheet":
        write_sheet(items, out)
    else:
        write = write_conversations if kind == "chat" else write_image_folder
        write(items, dataset, load_policy(read(Judging, given).policy, dataset), out)
    return len(items)
