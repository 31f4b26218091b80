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


# For each suite: the most time that it may take, in pyplot loops, and the larger size at which memory is measured.
_LIMITS = {"v1": (1 / 3, 300), "v2": (3, 90)}


def generation() -> list[Figure]:
    figures = []
    with tempfile.TemporaryDirectory() as scratch:
        loop, _ = _run(PYPLOT_LOOP, scratch)
        for suite, (limit, _) in _LIMITS.items():
            seconds = {jobs: _run(GENERATE, f"{scratch}/{suite}-{jobs}", 30, jobs, suite)[0] for jobs in (1, 2)}
            one, two = (load_dataset(Path(scratch, f"{suite}-{jobs}")).manifest["files"] for jobs in (1, 2))
            times = f"{seconds[2]:.1f} s / {loop:.1f} s; one job takes {seconds[1]:.1f} s"
            differing = len(one.items() ^ two.items())
            figures += [
                Figure(f"{suite}: 450 plots in two jobs / a serial pyplot loop", seconds[2] / loop, limit, times),
                Figure(f"{suite}: files that differ between one job and two", differing, 0, f"of {len(one)}"),
            ]
    return figures


def generation_memory() -> list[Figure]:
    return [_memory(suite, larger) for suite, (_, larger) in _LIMITS.items()]


def _memory(suite: str, larger: int) -> Figure:
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (_megabytes(_run(GENERATE, f"{scratch}/{size}", size, 2, suite)[1]) for size in (30, larger))
    return Figure(
        f"{suite}: peak memory at {15 * larger:,} plots / at 450",
        sum(large) / sum(small),
        1.25,
        f"{sum(large):.0f} MB / {sum(small):.0f} MB, the caller and two workers; "
        f"a worker alone {large[1]:.0f} MB / {small[1]:.0f} MB",
    )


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
