"""Outages, signals, crashes and rivals, against real processes."""

import os
import signal
import threading
import time

import pytest

from tests.support.datasets import number_of, write_dataset
from tests.support.standin import HANG, KEY, KEYS, error
from tests.support.workspace import PLOTCHAIN


@pytest.fixture
def work(work):
    write_dataset(work.dataset, 40)
    return work


def hold_after(server, answered):
    """Calls past the first few stay in flight until the returned event is set."""
    release, answer, turns = threading.Event(), server.respond, threading.Semaphore(answered)
    server.respond = lambda seen: (turns.acquire(blocking=False) or release.wait(60)) and answer(seen)
    return release


def test_a_15_second_outage_costs_no_item_with_default_settings(work, server):
    answer = server.respond
    server.respond = lambda seen: error(503, "down") if seen.at < server.seen[0].at + 15 else answer(seen)
    run = work.pytest(*server.options(), "-n2")
    assert (run.status, run.report["totals"]["items"]["passed"]) == (0, 40)
    assert run.report["retries"] == len(server.seen) - 40 > 0
    assert "HTTP 503: down; retrying in" in run.output


def test_a_bad_key_stops_four_calls_at_once(work, server):
    server.respond = lambda seen: error(401, f"Incorrect API key provided: {KEY}")
    run = work.pytest(*server.options(), "-n4", "--showlocals")
    assert (run.status, run.report, run.output.count("key was rejected")) == (4, None, 1)
    assert len(server.seen) <= 4 and KEY not in run.output


def test_after_a_kill_only_the_calls_in_flight_are_repeated(work, server):
    release = hold_after(server, 20)
    process = work.start_pytest(*server.options(), "-n2")
    server.wait_for(22)
    os.killpg(process.pid, signal.SIGKILL)
    work.finish(process)
    release.set()
    assert (work.pytest(*server.options()).status, len(server.seen)) == (0, 42)


def start_holding(work, server, command):
    """A run with five replies on disk and its next calls in flight."""
    release, calls = hold_after(server, 5), 6 if command == "pytest" else 7
    if command == "record":
        process = work.start([*PLOTCHAIN, "record", *server.options(), *work.places, "--concurrency=2"])
    else:
        process = work.start_pytest(*server.options(), *command.split()[1:])
    server.wait_for(calls)
    return process, release, calls


@pytest.mark.parametrize(
    ("command", "number"),
    [
        ("pytest", signal.SIGINT),
        ("pytest -n2", signal.SIGINT),
        ("pytest -n2", signal.SIGTERM),
        ("record", getattr(signal, "SIGHUP", signal.SIGTERM)),  # Windows has no SIGHUP.
    ],
)
def test_a_signal_stops_the_spending_and_keeps_the_calls_in_flight(work, server, command, number):
    process, release, calls = start_holding(work, server, command)
    os.killpg(process.pid, number)
    next(line for line in process.stdout if "waiting for the calls in flight" in line)
    release.set()
    run = work.finish(process)
    assert (run.status, len(server.seen), len(work.replies())) == (2, calls, calls)


@pytest.mark.parametrize("command", ["pytest -n2", "record"])
def test_ctrl_c_through_a_pipe_that_it_has_closed_loses_nothing(work, server, command):
    process, release, calls = start_holding(work, server, command)
    process.stdout.close()
    os.killpg(process.pid, signal.SIGINT)
    time.sleep(0.5)
    release.set()
    assert (process.wait(60), len(work.replies())) == (2, len(server.seen))
    assert calls <= len(server.seen) < 40


@pytest.mark.parametrize("options", [[], ["-n2"]], ids=str)
def test_a_closed_pipe_changes_neither_the_status_nor_the_report(work, options):
    process = work.start_pytest("--model=blind", "--min-pass-rate=0", *options)
    process.stdout.close()
    assert (process.wait(120), work.report.exists()) == (0, True)


def test_a_signal_lets_a_functions_own_processes_finish_their_calls(work):
    (work.folder / "slow.py").write_text(
        "import os, pathlib, time\n"
        "from tests.support.datasets import right\n"
        "def read(image, prompt):\n"
        "    pathlib.Path(f'began-{os.getpid()}').touch()\n"
        "    while not os.path.exists('go'):\n"
        "        time.sleep(0.01)\n"
        "    return right(image)\n"
    )
    process = work.start([*PLOTCHAIN, "run", "--model=python:slow:read", *work.places, "-n2"], cwd=work.folder)
    while process.poll() is None and len(list(work.folder.glob("began-*"))) < 2:
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGTERM)
    next(line for line in process.stdout if "waiting for the calls in flight" in line)
    (work.folder / "go").touch()
    assert (work.finish(process).status, len(work.replies())) == (2, 2)


@pytest.mark.parametrize("command", ["run", "record"])
def test_a_second_ctrl_c_abandons_a_hanging_call(work, server, command):
    server.respond = lambda seen: HANG
    process = work.start([*PLOTCHAIN, command, *server.options(), *work.places], cwd=work.folder)
    server.wait_for(1)
    process.send_signal(signal.SIGINT)
    next(line for line in process.stdout if "Ctrl-C again" in line)
    time.sleep(0.1)  # Python misses a signal that comes just as it goes back to a socket.
    process.send_signal(signal.SIGINT)
    process.wait(timeout=60)  # The server lets go of the call only after 120 s.
    run = work.finish(process)
    assert run.status == 2 and "Traceback" not in run.output


def test_two_runs_at_once_buy_each_reply_once(work, server):
    answer = server.respond
    server.respond = lambda seen: time.sleep(0.15) or answer(seen)
    command = [*PLOTCHAIN, "record", *server.options(), *work.places, "--concurrency=2"]
    (work.folder / "other").mkdir()
    rivals = [
        work.start(command, keys=KEYS | {"TMPDIR": str(folder)}) for folder in (work.folder, work.folder / "other")
    ]
    assert [work.finish(process).status for process in rivals] == [0, 0]
    assert sorted(number_of(seen.image) for seen in server.seen) == list(range(40))
    assert not list(work.cassettes.rglob("*.lock"))


def test_a_crashed_function_is_an_error_and_the_same_command_resumes(work):
    (work.folder / "fragile.py").write_text(
        "import os, pathlib\n"
        "from tests.support.datasets import number_of, right\n"
        "def read(image, prompt):\n"
        "    if number_of(image) == 5 and not os.path.exists('crashed'):\n"
        "        pathlib.Path('crashed').touch()\n"
        "        os._exit(1)\n"
        "    return right(image)\n"
    )
    command = ["run", "--model=python:fragile:read", *work.places, f"--report={work.report}", "-n2"]
    first, second = work.plotchain(*command), work.plotchain(*command)
    assert (first.status, first.report["replies"]["error"], first.report["totals"]["items"]["total"]) == (2, 1, 39)
    assert (second.status, second.report["sources"]["live"]) == (0, 1)


def test_a_function_that_raises_is_an_error_and_not_a_wrong_answer(work):
    (work.folder / "leaky.py").write_text(
        "import os\nasync def read(*_): raise ValueError(os.environ['OPENAI_API_KEY'])"
    )
    run = work.plotchain("run", "--model=python:leaky:read", *work.places, f"--report={work.report}", "-l")
    assert (run.status, run.report["replies"]["error"], run.report["totals"]["items"]["rate"]) == (2, 40, None)
    assert "ValueError: [redacted]" in run.output and KEY not in run.output + work.report.read_text()
    assert len(run.lines) < 30 and not work.replies()


def test_rpm_limits_all_calls_together(work, server):
    assert work.pytest(*server.options(), "-n2", "--rpm=300", "--shard=1/4").status == 0
    # One interval is allowed for the first call, which is late by what the SDK still has to load.
    assert server.seen[-1].at - server.seen[0].at >= (len(server.seen) - 3) * 0.2
