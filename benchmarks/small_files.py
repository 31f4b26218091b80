"""Small files that could cost much: each must be read or refused about as quickly as an ordinary table."""

import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

import openpyxl

from benchmarks.figures import Figure
from benchmarks.timing import Command, medians
from tests.support.datasets import write_dataset
from tests.support.standin import StandIn, Trickle

HEADER = ["image", "question", "value", "tolerance", "unit"]
ROW = ["images/0.png", "What voltage does the curve settle at?", 4.2, 0.1, "V"]
READ = 0
REFUSED = 4
LAST_ROW = 1_048_576

# A MemoryError, or a read that never ends, gives a status that is neither of the two.
CAP = """
import os, resource, signal, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (500_000_000, 500_000_000))
signal.alarm(120)
import plotchain
"""
SCORE_A_SHEET = f"""{CAP}
try:
    plotchain.evaluate("answers:" + sys.argv[2], dataset=sys.argv[1])
except plotchain.PlotChainError:
    sys.exit({REFUSED})
"""
CALL_A_SERVER = f"""{CAP}
import tempfile
with tempfile.TemporaryDirectory() as cassettes:
    report = plotchain.evaluate("compat:local", dataset=sys.argv[1], endpoint=sys.argv[2], cassettes=cassettes)
sys.exit({READ} if report["complete"] else {REFUSED})
"""


def small_files() -> list[Figure]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_dataset(Path(scratch), 1)
        (folder / "answers.json").write_text("{}")
        table = _csv(folder / "ordinary.csv", "")
        costly = {
            "a workbook with a whole column merged": _run(_merged_workbook(folder / "merged.xlsx"), READ),
            "a 4 MB CSV of empty rows": _run(_csv(folder / "4.csv", ",,,,\n" * 800_000), READ),
            "a 16 MB CSV of empty rows": _run(_csv(folder / "16.csv", ",,,,\r\n" * 2_700_000), READ),
            "a 16 MB CSV of line breaks": _run(_csv(folder / "breaks.csv", "\n" * 16_000_000), READ),
            "an answer sheet with 40,000 unknown names": _run(table, REFUSED, _unknown_names(folder / "unknown.json")),
            "a manifest that is a link to a pipe": _run(_with_endless_manifest(folder / "linked"), REFUSED),
        }
        return _against(_run(table, READ), costly) + _responses(table)


def _responses(table: Path) -> list[Figure]:
    """A call loads an SDK, so the ordinary table is here answered by a server too."""
    flood = Trickle(["\n" * 1_000_000] * 100, pause_s=0, gzip=True)
    with StandIn(lambda *_: '{"value": 4.2}') as honest, StandIn(lambda *_: flood) as flooding:
        ordinary = Command([sys.executable, "-c", CALL_A_SERVER, table, f"{honest.url}/v1"], READ)
        costly = Command([sys.executable, "-c", CALL_A_SERVER, table, f"{flooding.url}/v1"], REFUSED)
        return _against(ordinary, {"a 100 kB gzip response of line breaks": costly})


def _against(ordinary: Command, costly: dict[str, Command]) -> list[Figure]:
    usual, *usages = medians([ordinary, *costly.values()], rounds=5)
    figures = []
    for name, usage in zip(costly, usages, strict=True):
        times = f"{usage.seconds:.2f} s against {usual.seconds:.2f} s"
        figures.append(Figure(f"{name} / an ordinary table", usage.seconds / usual.seconds, 5, times))
    return figures


def _run(dataset: Path, status: int, answers: Path | None = None) -> Command:
    answers = answers or dataset.parent / "answers.json"
    return Command([sys.executable, "-c", SCORE_A_SHEET, dataset, answers], status)


def _csv(path: Path, padding: str) -> Path:
    rows = "".join(",".join(map(str, row)) + "\n" for row in (HEADER, ROW))
    path.write_text(rows + padding, newline="")
    return path


def _merged_workbook(path: Path) -> Path:
    """openpyxl would itself make a cell for each row of the range, so the range is written into the file."""
    book = openpyxl.Workbook()
    book.active.append(HEADER)
    book.active.append(ROW)
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    merged = f'</sheetData><mergeCells><mergeCell ref="G1:G{LAST_ROW}"/></mergeCells>'.encode()
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content.replace(b"</sheetData>", merged))
    return path


def _unknown_names(path: Path) -> Path:
    path.write_text(json.dumps({f"plot-{number}": {"value": 4.2} for number in range(40_000)}, indent=1))
    return path


def _with_endless_manifest(folder: Path) -> Path:
    write_dataset(folder, 1)
    os.mkfifo(folder / "pipe")
    (folder / "manifest.json").symlink_to(folder / "pipe")
    return folder
