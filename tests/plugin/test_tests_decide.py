"""The tests decide a run: its status, JUnit and pytest's last line tell one story."""

import re
import shutil
from xml.etree import ElementTree

import pytest

from plotchain.reporting.storage import write_report
from tests.support.datasets import number_of, right, write_dataset, wrong
from tests.support.reports import report_of
from tests.support.standin import error
from tests.support.workspace import CHECKOUT, PYTEST

TIMEOUT = ["-p", "pytest_timeout"]
RERUNS = ["-p", "pytest_rerunfailures"]

READERS = """
import json
from tests.support.datasets import every_fourth_wrong, number_of, right, wrong

def imprecise(image, prompt):
    return json.dumps({"width": 104 + number_of(image)})

def careless(image, prompt):
    return json.dumps({"width": 100 + number_of(image), "cp_low": 0, "cp_high": 0})
"""
OWN_TESTS = """
def test_without_the_fixture():
    assert {passes}

def test_with_the_fixture(reading):
    assert reading.answers["width"] == reading.item.truth["width"]
"""


@pytest.fixture
def run(work):
    """pytest in a checkout whose suite a test may edit. It checks that every output agrees with the status."""
    for name in ("conftest.py", "pytest.ini"):
        shutil.copy(CHECKOUT / name, work.folder)
    shutil.copytree(CHECKOUT / "test_families", work.folder / "test_families")
    shutil.copytree(CHECKOUT / "plotchain", work.folder / "plotchain")
    (work.folder / "fixtures").symlink_to(CHECKOUT / "fixtures")
    (work.folder / "readers.py").write_text(READERS)

    def pytest_with(*options):
        command = [*PYTEST[:3], *work.places, "--junitxml=junit.xml", f"--report={work.report}", *options]
        finished = work.finish(work.start(command, cwd=work.folder))
        suite = ElementTree.parse(work.folder / "junit.xml").find("testsuite")
        in_junit = int(suite.get("failures")) + int(suite.get("errors"))
        in_last_line = sum(map(int, re.findall(r"(\d+) (?:failed|error)", finished.lines[-1])))
        assert in_junit == in_last_line, finished.output
        assert (finished.status == 0) == (in_junit == 0), finished.output
        finished.failed = [case.get("name") for case in suite if case.find("failure") is not None]
        return finished

    return pytest_with


@pytest.fixture
def baseline(work):
    write_report(report_of(write_dataset(work.dataset, 20), right), work.folder / "before.json")
    return "--baseline=before.json"


@pytest.mark.parametrize("gate", [[], ["--min-pass-rate=0"]], ids=str)
def test_the_body_of_the_test_decides(run, work, gate):
    (work.folder / "test_families/test_plots.py").write_text("def test_plot(reading):\n    assert False\n")
    finished = run("--model=python:readers:right", *gate)
    assert finished.status == 1
    assert len(finished.failed) == 8


def test_a_missed_checkpoint_fails_no_test(run):
    finished = run("--model=python:readers:careless")
    assert finished.status == 0
    assert finished.report["totals"]["checkpoint_fields"]["passed"] == 0


@pytest.mark.parametrize("place", ["test_families/test_mine.py", "test_mine.py", "tests/test_mine.py"])
@pytest.mark.parametrize(("passes", "status"), [(True, 0), (False, 1)])
def test_a_users_own_tests_run_and_count(run, work, place, passes, status):
    (work.folder / place).parent.mkdir(exist_ok=True)
    (work.folder / place).write_text(OWN_TESTS.format(passes=passes))
    named = [] if place.startswith("test_families") else [place]
    finished = run("--model=python:readers:right", "--min-pass-rate=100", "-n2", *named)
    assert finished.status == status
    assert f"{18 - status} passed" in finished.lines[-1]
    assert finished.report["sources"]["live"] == 8


def test_the_gate_excuses_no_assertion_of_the_users(run, work):
    (work.folder / "test_families/test_mine.py").write_text(OWN_TESTS.format(passes=True))
    finished = run("--model=python:readers:every_fourth_wrong", "--min-pass-rate=50")
    assert finished.report["gate"]["verdict"] == "pass"
    assert finished.failed == ["test_with_the_fixture[item_003]", "test_with_the_fixture[item_007]"]


def test_misses_that_the_gate_allows_are_xfails_and_those_of_a_regression_are_failures(run, baseline):
    allowed = run("--model=python:readers:every_fourth_wrong", "--min-pass-rate=70")
    assert "16 passed, 5 xfailed" in allowed.lines[-1]
    regressed = run("--model=python:readers:every_fourth_wrong", baseline, "--max-drop=5")
    assert regressed.status == 1
    assert regressed.failed == [*(f"test_plot[item_{n:03}]" for n in range(3, 20, 4)), "test_gate"]


def test_a_regression_in_errors_alone_fails_the_gates_test_whatever_is_selected(run, baseline):
    finished = run(
        "--model=python:readers:imprecise", baseline, "-k", "test_plot", "--deselect=test_families/test_verdict.py"
    )
    assert finished.status == 1
    assert finished.failed == ["test_gate"]
    assert any(line.startswith("regressed: errors are") for line in finished.lines)
    assert "AssertionError" not in finished.output


@pytest.mark.parametrize(("gate", "test"), [([], "test_the_run_is_complete"), (["--min-pass-rate=0"], "test_gate")])
def test_a_run_that_stops_early_shows_a_failure(run, server, gate, test):
    finished = run(*server.options(), "--max-cost=0.01", *gate)
    assert finished.status == 2
    assert finished.failed == [test]


def test_an_outage_is_an_error_and_fails_the_gate(run, server):
    server.respond = lambda seen: right(seen.image) if number_of(seen.image) else error(400, "no")
    finished = run(*server.options(), "--min-pass-rate=0")
    assert finished.status == 2
    assert finished.failed == ["test_gate"]
    assert "1 error" in finished.lines[-1]


def test_a_selection_by_earlier_results_is_neither_judged_nor_accepted(run, work):
    run("--model=python:readers:every_fourth_wrong")
    finished = run("--model=python:readers:right", "--lf", "--min-pass-rate=50")
    assert finished.status == 2
    assert "without --lf" in finished.report["gate"]["reasons"][0]
    assert work.plotchain("accept", work.report).status == 4
    assert work.plotchain("compare", work.report, "--out=compared").status == 4


@pytest.mark.parametrize("listing", ["--setup-only", "--fixtures-per-test"])
def test_listing_buys_nothing_and_gives_no_verdict(work, server, listing):
    finished = work.pytest(*server.options(), "--min-pass-rate=50", listing)
    assert finished.status == 0
    assert server.seen == []
    assert finished.report is None
    assert "INCOMPLETE" not in finished.output


def test_the_header_says_what_n_started(work, server):
    assert "-n 4 starts no workers; up to 4 calls at once" in work.pytest(*server.options(), "-n4").output


def test_a_timeout_or_a_rerun_of_a_test_loses_no_reply_and_hides_no_cost(work, server):
    server.respond = lambda seen: server.closing.wait(0.4) or wrong(seen.image)
    finished = work.pytest(*server.options(), "--sample=3", *TIMEOUT, "--timeout=0.3", *RERUNS, "--reruns=2")
    assert len(server.seen) == 3
    assert len(work.replies()) == 3
    assert finished.report["cost"]["this_run_usd"] == pytest.approx(3 * 0.0028)


@pytest.mark.parametrize("concurrency", [1, 3])
def test_evaluate_in_a_test_that_times_out_keeps_its_calls_and_starts_no_more(work, concurrency):
    (work.folder / "test_slow.py").write_text(f"""
import pathlib, time, pytest, plotchain

def read(image, prompt):
    with open("calls", "a") as calls:
        calls.write("x")
    time.sleep(2.5)
    return "{{}}"

@pytest.mark.timeout(2)
def test_slow():
    plotchain.evaluate(read, dataset="dataset", concurrency={concurrency})
""")
    finished = work.finish(work.start([*PYTEST, *TIMEOUT, "test_slow.py"], cwd=work.folder))
    assert "Timeout" in finished.output
    assert (work.folder / "calls").read_text() == "x" * concurrency
    assert len(work.replies()) == concurrency
