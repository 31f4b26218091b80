"""A team's history, played at random: the gate never passes a broken model, and a good one can always pass."""

import importlib
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

import plotchain
from plotchain import PlotChainError
from plotchain.reporting.accepting import accept
from plotchain.reporting.render import findings
from tests.support.datasets import line, write_lines

MODEL = "python:team_adapter:read"
ADAPTER = """
import os, signal
import team_config
from tests.support.datasets import right, wrong

def read(image, prompt):
    os.environ["CALLS_LEFT"] = str(int(os.environ["CALLS_LEFT"]) - 1)
    if os.environ["CALLS_LEFT"] == "0":
        signal.raise_signal(signal.SIGINT)
    return right(image) if {works} and team_config.WORKS and os.environ["SERVER"] == "works" else wrong(image)
"""
NEVER_INTERRUPTED = 10**6
takes = st.sampled_from(["default", "candidate"])
selections = st.sampled_from([{}, {}, {"family": "alpha"}, {"sample": 3}, {"shard": "1/2"}])


class Team(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = Path.cwd()
        self.path = list(sys.path)
        self.folder = Path(tempfile.mkdtemp())
        os.chdir(self.folder)
        self.lines = [line(number) for number in range(10)]
        self.works = {"adapter": True, "config": True, "server": True}
        self.edits = 0
        self.new_takes = 0
        self.save()

    def teardown(self):
        os.chdir(self.home)
        sys.path[:] = self.path
        shutil.rmtree(self.folder)
        for name in ("SERVER", "CALLS_LEFT"):
            os.environ.pop(name, None)

    def save(self):
        write_lines(self.folder / "dataset", self.lines)
        Path("team_adapter.py").write_text(ADAPTER.format(works=self.works["adapter"]) + f"# edit {self.edits}\n")
        Path("team_config.py").write_text(f"WORKS = {self.works['config']}\n")
        os.environ["SERVER"] = "works" if self.works["server"] else "broken"

    def run(self, calls=NEVER_INTERRUPTED, **options):
        """The report, or the message of a refusal, as from a new process."""
        os.environ["CALLS_LEFT"] = str(calls)
        for name in ("team_adapter", "team_config"):
            sys.modules.pop(name, None)
        shutil.rmtree("__pycache__", ignore_errors=True)
        importlib.invalidate_caches()
        try:
            return plotchain.evaluate(MODEL, dataset="dataset", no_page=True, **options)
        except PlotChainError as error:
            return str(error)
        except KeyboardInterrupt:
            return "interrupted"

    def new_take(self):
        self.new_takes += 1
        return f"fresh-{self.new_takes}"

    def is_good(self):
        return all(self.works.values())

    @initialize()
    def first_baseline(self):
        self.run(report="report.json")
        accept(Path("report.json"), Path("baseline.json"))

    @rule(take=takes, selection=selections, calls=st.sampled_from([NEVER_INTERRUPTED, 1, 9]))
    def record(self, take, selection, calls):
        self.run(calls, take=take, **selection)

    @precondition(is_good)
    @rule(take=takes, selection=selections)
    def accept_a_good_run(self, take, selection):
        report = self.run(take=take, report="report.json", **selection)
        if isinstance(report, dict) and report["totals"]["items"]["rate"] == 1:
            accept(Path("report.json"), Path("baseline.json"), overwrite=True)

    @rule(part=st.sampled_from(["adapter", "config", "server"]))
    def break_the_model(self, part):
        self.works[part] = False
        self.save()

    @rule(edits=st.booleans())
    def mend_the_model(self, edits):
        self.works = dict.fromkeys(self.works, True)
        self.edits += edits
        self.save()

    @rule(count=st.sampled_from([1, 6]))
    def add_items(self, count):
        self.lines += [line(len(self.lines) + number) for number in range(count)]
        self.save()

    @rule(count=st.sampled_from([1, 4, 9]))
    def reword_items(self, count):
        for entry in self.lines[:count]:
            entry["question"] += " Please."
        self.save()

    @precondition(lambda self: not self.is_good())
    @rule(take=takes | st.none(), selection=selections, replay=st.booleans())
    def a_broken_model_never_passes(self, take, selection, replay):
        report = self.run(take=take or self.new_take(), replay=replay, baseline="baseline.json", **selection)
        if isinstance(report, str) or report["gate"]["verdict"] != "pass":
            return
        assert self.works == {"adapter": True, "config": True, "server": False}
        assert "no model was asked" in findings.gate(report)[0]
        if not replay:
            baseline_replies = plotchain.load_report("baseline.json")["reply_ids"]
            assert not set(report["reply_ids"]) & set(baseline_replies)

    @precondition(is_good)
    @rule(take=takes, selection=selections, replay=st.booleans())
    def a_good_model_passes_by_following_the_messages(self, take, selection, replay):
        options = {"take": take, "replay": replay, **selection}
        said = []
        for _ in range(5):
            report = self.run(baseline="baseline.json", **options)
            if isinstance(report, dict) and report["gate"]["verdict"] == "pass":
                return
            said.append(report if isinstance(report, str) else report["gate"]["reasons"][0])
            options = self.follow(said[-1], report, options)
        raise AssertionError(said)

    def follow(self, message, report, options):
        if "plotchain accept" in message:
            self.run(take=self.new_take(), report="report.json")
            accept(Path("report.json"), Path("baseline.json"), overwrite=True)
            return options
        if "select them too" in message:
            return {"take": options["take"], "replay": options["replay"]}
        if advised := re.search(r"--take=(take-\d+)", message):
            return options | {"take": advised[1], "replay": False}
        if "without --replay" in message:
            return options | {"replay": False}
        # The take holds what a broken server once answered, so it is not an unchanged model's.
        assert report["totals"]["items"]["rate"] < 1, message
        return options | {"take": self.new_take(), "replay": False}


TestTeam = Team.TestCase
TestTeam.settings = settings(derandomize=True, max_examples=25, stateful_step_count=16, deadline=None, database=None)
