"""`plotchain import`."""

import argparse
from pathlib import Path

from plotchain._util.errors import ExitStatus
from plotchain._util.text import aligned, counted, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    sources = (
        "WebPlotDigitizer projects (.tar or .json), a folder of .tar projects, or the folder of the paper's release"
    )
    parser.add_argument("sources", type=Path, nargs="+", metavar="SOURCE", help=sources)
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="a new folder for the dataset")


def run(args: argparse.Namespace) -> int:
    first, *others = args.sources
    projects = [project for source in args.sources for project in _projects_in(source) or [source]]
    is_release = first.is_dir() and not others and projects == [first]
    lines = _import_release(first, args.out) if is_release else _import_projects(projects, args.out)
    print("\n".join(map(printable, lines)))
    return ExitStatus.PASSED


def _projects_in(folder: Path) -> list[Path]:
    """The paper's release has its own folders, whatever else lies beside them."""
    return [] if (folder / "data/plotchain").is_dir() else sorted(folder.glob("[!.]*.tar"))


def _import_projects(projects: list[Path], out: Path) -> list[str]:
    from plotchain.importing.projects import TABLE, import_projects

    imported = import_projects(projects, out)
    lines = [
        *imported.notes,
        f"Wrote {counted(len(imported.rows), 'curve')} to {out / TABLE}. Now complete that table:",
    ]
    if imported.lacks_pictures:
        lines.append(f"- image: where it is empty, copy the picture that was traced into {out}, and write its name")
    return [
        *lines,
        "- question: say which curve is meant, in the words of the picture's legend or labels",
        "- x_unit and unit: the units of x and y",
        "- x_axis and y_axis: a project does not record where the axes end, so check these against the picture",
        f"Then see your curves on their pictures: plotchain audit {out / TABLE}",
    ]


def _import_release(release: Path, out: Path) -> list[str]:
    from plotchain.paper.importer import import_release

    takes = import_release(release, out)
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
    return [*lines, f"Use it with --dataset={out / 'dataset'} --cassettes={out / 'cassettes'}"]
