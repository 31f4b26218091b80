"""The shortcuts that make a replay quick change nothing that pytest or another plugin can see."""

import pytest

from tests.support.datasets import wrong
from tests.support.workspace import PYTEST

REPLAY = ["--model=gpt-4.1", "--replay"]
LOADED_MODULES = """
import sys

def pytest_unconfigure():
    print("\\nloaded", *sys.modules)
"""
ENDS_THE_SESSION = """
def pytest_runtest_teardown(item):
    if item.name.endswith("[item_002]"):
        item.session.shouldstop = "seen enough"
"""
ENDS_IT_AFTER_THE_TEARDOWN = """
def pytest_runtest_makereport(item, call):
    if item.name.endswith("[item_002]") and call.when == "teardown":
        item.session.shouldfail = "out of time"
"""
PRESSES_CTRL_C = """
def pytest_runtest_logfinish(nodeid):
    if nodeid.endswith("[item_002]"):
        raise KeyboardInterrupt
"""
PRINTS_MESSAGES = """
def pytest_runtest_logreport(report):
    if report.failed:
        print(report.longrepr.reprcrash.message)
"""
CHECKS_LOCATIONS = """
import pytest

def pytest_runtest_setup(item):
    assert item.location == pytest.Item.location.func(item)
"""
OWN_TESTS = """
def test_first(reading):
    assert reading.answers

class TestInAClass:
    def test_second(self, reading):
        assert reading.answers
"""


@pytest.fixture
def replay_with(work, record):
    """Records eight answers, and replays them in the checkout beside a plugin with the given source."""

    def replay(plugin, *options):
        record()
        (work.folder / "other_plugin.py").write_text(plugin)
        return work.pytest(*REPLAY, "-p", "other_plugin", *options, keys={"PYTHONPATH": str(work.folder)})

    return replay


def test_a_replay_loads_neither_a_provider_nor_the_projects_own_tests(replay_with):
    loaded = replay_with(LOADED_MODULES).lines[-1].split()
    assert "plotchain.running.sources.replay" in loaded
    assert [name for name in loaded if name.startswith(("tests", "plotchain.models.providers"))] == []


def test_each_test_has_the_location_that_pytest_would_give_it(replay_with, work):
    (work.folder / "test_mine.py").write_text(OWN_TESTS)
    run = replay_with(CHECKS_LOCATIONS, "test_families", str(work.folder / "test_mine.py"))
    assert "24 passed" in run.lines[-1]
    assert run.status == 0


def test_the_projects_own_tests_never_see_the_developers_keys(work):
    (work.folder / "other_plugin.py").write_text(
        "import os\ndef pytest_runtest_call(): print('\\nkey:', os.environ.get('OPENAI_API_KEY'))"
    )
    one_test = "tests/scoring/test_policy.py"
    keys = {"PYTHONPATH": str(work.folder), "OPENAI_API_KEY": "the-developers-own"}
    run = work.finish(work.start([*PYTEST, "-s", "-p", "other_plugin", one_test], keys=keys))
    assert {line for line in run.lines if line.startswith("key:")} == {"key: None"}


@pytest.mark.parametrize(
    "plugin", [ENDS_THE_SESSION, ENDS_IT_AFTER_THE_TEARDOWN, PRESSES_CTRL_C], ids=["stop", "fail", "ctrl-c"]
)
@pytest.mark.parametrize(
    ("gate", "last_test"), [([], "test_the_run_is_complete"), (["--min-pass-rate=1"], "test_gate")]
)
def test_a_replay_that_is_cut_short_reports_only_what_was_tested(replay_with, plugin, gate, last_test):
    run = replay_with(plugin, "-rf", *gate)
    assert run.status == 2
    assert run.report["replies"]["missing"] == 5
    assert f"FAILED test_families/test_verdict.py::{last_test}" in run.output
    assert "1 failed, 3 passed in" in run.lines[-1]


def test_another_plugin_finds_the_message_of_a_miss_where_pytest_keeps_it(replay_with, server):
    server.respond = lambda seen: wrong(seen.image)
    run = replay_with(PRINTS_MESSAGES)
    assert run.output.count("ToleranceMiss: missed width") == 8
