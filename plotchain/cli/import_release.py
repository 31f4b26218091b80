"""`plotchain import`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus
from plotchain._util.text import aligned, counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("release", type=Path, metavar="RELEASE", help="the folder that holds data/ and results/")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="gets dataset/ and cassettes/")


def run(args: argparse.Namespace) -> int:
    from plotchain.paper.importer import import_release

    takes = import_release(args.release, args.out)
    rows = [[take.model, take.take, str(take.replies), str(take.missing)] for take in takes]
    lines = aligned([["model", "take", "replies", "missing"], *rows])
    for take in takes:
        name = f"{take.model}, take {take.take}"
        if take.other_prompt:
            lines.append(f"{name}: kept but will not replay, for another prompt: {counted(take.other_prompt, 'reply')}")
        if take.unknown_items:
            lines.append(f"{name}: left out, for items not in the dataset: {counted(take.unknown_items, 'reply')}")
    if not takes:
        lines = ["results/ holds no raw_*.jsonl, so the prompts are built from the questions and are not the paper's"]
    lines.append(f"Use it with --dataset={args.out / 'dataset'} --cassettes={args.out / 'cassettes'}")
    print("\n".join(map(printable, lines)))
    return ExitStatus.PASSED
