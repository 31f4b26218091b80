"""The shortcuts that make a replay quick change nothing that pytest or another plugin can see."""

import pytest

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
    """Replays eight right answers in the checkout, beside a plugin with the given source."""
    record()

    def replay(plugin, *options):
        (work.folder / "other_plugin.py").write_text(plugin)
        return work.pytest(*REPLAY, "-p", "other_plugin", *options, keys={"PYTHONPATH": str(work.folder)})

    return replay


def test_a_replay_loads_neither_a_provider_nor_the_projects_own_tests(replay_with):
    loaded = replay_with(LOADED_MODULES).lines[-1].split()
    assert "plotchain.running.sources.replay" in loaded
    assert [name for name in loaded if name.startswith(("tests", "plotchain.models.providers"))] == []


def test_another_plugin_can_end_a_replay_between_two_tests(replay_with):
    run = replay_with(ENDS_THE_SESSION)
    assert "3 passed" in run.lines[-1]
    assert run.status == 2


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
