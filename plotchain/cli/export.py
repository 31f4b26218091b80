"""`plotchain export`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus, PlotChainError
from plotchain._util.text import counted, printable
from plotchain.running import flags

_OF_A_RUN = tuple(flag for flag in flags.JUDGING if flag[0] in ("--policy", "--report"))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    formats = "sheet: pictures and prompts to answer; huggingface: an image folder; csv: the fields of a --report"
    parser.add_argument("--format", choices=("sheet", "huggingface", "csv"), required=True, help=formats)
    parser.add_argument("--out", type=Path, required=True, metavar="PATH", help="a new folder, or for csv a file")
    flags.declare(parser.add_argument, flags.SELECTING + _OF_A_RUN)


def run(args: argparse.Namespace) -> int:
    given = flags.given(args)
    takes = {"csv": {"--report"}, "sheet": {flag[0] for flag in flags.SELECTING}}
    takes["huggingface"] = takes["sheet"] | {"--policy"}
    if unfit := sorted(given.keys() - takes[args.format]):
        raise PlotChainError(f"{unfit[0]} does not apply to --format={args.format}")
    items = _export_report(given.get("--report"), args.out) if args.format == "csv" else _export_items(args, given)
    print(printable(f"Wrote {counted(items, 'item')} to {args.out}"))
    return ExitStatus.PASSED


def _export_report(path: str | None, out: Path) -> int:
    from plotchain.exporting.table import write_fields_csv
    from plotchain.reporting.storage import load_report

    if not path:
        raise PlotChainError("--format=csv needs --report=FILE")
    report = load_report(path)
    if out.exists() and out.samefile(Path(path).expanduser()):
        raise PlotChainError(f"{out}: the table would overwrite its report; pass another --out")
    write_fields_csv(report, out)
    return len(report["items"])


def _export_items(args: argparse.Namespace, given: dict[str, str]) -> int:
    from plotchain.dataset.loading import load_dataset
    from plotchain.exporting.huggingface import write_image_folder
    from plotchain.exporting.sheet import write_sheet
    from plotchain.running.options import RunOptions
    from plotchain.running.selection import select
    from plotchain.scoring.policy import load_policy

    options = RunOptions.parse(given)
    dataset = load_dataset(options.dataset)
    items = select(dataset, dataset.items, options)
    if args.format == "sheet":
        write_sheet(items, args.out)
    else:
        write_image_folder(items, load_policy(options.policy, dataset), args.out)
    return len(items)
