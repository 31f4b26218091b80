"""The generator's speed and memory, and the reference reader's speed."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.figures import Figure
from plotchain.dataset.loading import load_dataset
from plotchain.suites.v1 import reference

PYPLOT_LOOP = """
import sys
import matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt
import numpy as np

times = np.linspace(0, 10, 500)
for number in range(450):
    figure, axes = plt.subplots(figsize=(6, 3.6))
    axes.plot(times, np.sin((1 + number / 100) * times))
    axes.set(title="A simple plot", xlabel="Time (s)", ylabel="Output")
    axes.grid(True)
    figure.savefig(f"{sys.argv[1]}/{number}.png", dpi=160, bbox_inches="tight")
    plt.close(figure)
"""

# Prints the peak memory of the caller and of the largest worker.
GENERATE = """
import resource, sys
from plotchain.suites.generator import generate

generate(sys.argv[1], per_family=int(sys.argv[2]), jobs=int(sys.argv[3]), suite=sys.argv[4])
print(*(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)))
"""


def generation() -> list[Figure]:
    """v1, with ten times the plots for its memory."""
    return _generation("v1", limit=1 / 3, fewer=30, more=300)


def generation_v2() -> list[Figure]:
    return _generation("v2", limit=3, fewer=5, more=30)


def _generation(suite: str, limit: float, fewer: int, more: int) -> list[Figure]:
    """A smaller suite is a prefix of a larger one, so the run in one job can be the small one."""
    with tempfile.TemporaryDirectory() as scratch:
        loop, _ = _run(PYPLOT_LOOP, scratch)
        sizes = dict.fromkeys([(30, 2), (fewer, 1), (more, 2)])
        runs = {size: _run(GENERATE, f"{scratch}/{size}", *size, suite) for size in sizes}
        alone, shared = (load_dataset(Path(scratch, str(size))) for size in ((fewer, 1), (30, 2)))
        differing = sum(
            (item.image_sha256, item.prompt, item.truth)
            != (shared[item.id].image_sha256, shared[item.id].prompt, shared[item.id].truth)
            for item in alone
        )
    seconds, small, large = runs[30, 2][0], _megabytes(runs[fewer, 1][1]), _megabytes(runs[more, 2][1])
    return [
        Figure(
            f"{suite}: 450 plots in two jobs / a pyplot loop", seconds / loop, limit, f"{seconds:.1f} s / {loop:.1f} s"
        ),
        Figure(f"{suite}: items that differ between one job and two", differing, 0, f"of {len(alone)}"),
        Figure(
            f"{suite}: peak memory at {15 * more:,} plots / at {15 * fewer}",
            sum(large) / sum(small),
            1.25,
            f"{sum(large):.0f} MB / {sum(small):.0f} MB, for the caller and two workers",
        ),
    ]


def reference_speed() -> list[Figure]:
    questions = [(item.read_image(), item.prompt) for item in load_dataset()]
    start = time.perf_counter()
    for image, prompt in questions:
        reference.answer(image, prompt)
    seconds = time.perf_counter() - start
    return [Figure("reference reader, seconds an item", seconds / len(questions), 0.15, f"{seconds:.1f} s in all")]


def _run(script: str, *arguments: object) -> tuple[float, str]:
    """In a new process, so that both sides of a ratio pay for their imports."""
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", script, *map(str, arguments)], text=True)
    return time.perf_counter() - start, output


def _megabytes(printed: str) -> list[float]:
    caller, worker = (int(peak) / (2**20 if sys.platform == "darwin" else 2**10) for peak in printed.split())
    return [caller, worker, worker]
