"""Runs PlotChain as a user does, in a folder of its own."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from tests.support.standin import KEYS

CHECKOUT = Path(__file__).parents[2]
# Loading every installed plugin would double the time of a short run. The manual's tests do load them.
PYTEST = [sys.executable, "-m", "pytest", "--disable-plugin-autoload", "-p", "xdist.plugin", "-p", "no:cacheprovider"]
PLOTCHAIN = [sys.executable, "-m", "plotchain"]


def overriding(defaults, options):
    """A run refuses an option that is given twice, so a test's own options take the place of a fixture's."""
    named = {str(option).partition("=")[0] for option in options}
    return [*(default for default in defaults if default.partition("=")[0] not in named), *options]


@dataclass
class Finished:
    status: int
    output: str
    report: dict | None

    @property
    def lines(self):
        return [line for line in self.output.splitlines() if line.strip()]

    @property
    def verdicts(self):
        return {item["id"]: item["passed"] for item in self.report["items"]}


class Workspace:
    def __init__(self, folder, dataset=None):
        self.folder = folder
        self.dataset = dataset or folder / "dataset"
        self.cassettes = folder / "cassettes"
        self.report = folder / "report.json"

    @property
    def places(self):
        return [f"--dataset={self.dataset}", f"--cassettes={self.cassettes}"]

    def replies(self):
        return sorted(path for path in self.cassettes.rglob("[0-9a-f]*-*.json"))

    def start(self, command, cwd=CHECKOUT, keys=KEYS):
        """In its own process group, so that a test can signal the whole run and nothing else."""
        self.report.unlink(missing_ok=True)
        environment = os.environ | {"PYTHONPATH": str(CHECKOUT), "COLUMNS": "100"} | keys
        return subprocess.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def finish(self, process):
        try:
            output = process.communicate(timeout=240)[0]
        finally:
            process.kill()
        return Finished(
            process.returncode, output, json.loads(self.report.read_text()) if self.report.exists() else None
        )

    def start_pytest(self, *options, keys=KEYS):
        return self.start([*PYTEST, *overriding([*self.places, f"--report={self.report}"], options)], keys=keys)

    def pytest(self, *options, keys=KEYS):
        return self.finish(self.start_pytest(*options, keys=keys))

    def plotchain(self, *arguments, keys=KEYS):
        return self.finish(self.start([*PLOTCHAIN, *arguments], cwd=self.folder, keys=keys))
