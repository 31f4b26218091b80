"""One process makes the calls, and buys only what pytest selects."""

import threading

import pytest

from tests.support.datasets import every_fourth_wrong, number_of, write_dataset, wrong

NOT_THREAD_SAFE = """
import os, pathlib, threading, time
from tests.support.datasets import right

def read(image, prompt):
    assert threading.current_thread() is threading.main_thread()
    print("chatter")
    pathlib.Path(f"process-{os.getpid()}").touch()
    deadline = time.monotonic() + 60
    while len(list(pathlib.Path().glob("process-*"))) < int(os.environ["PROCESSES"]) and time.monotonic() < deadline:
        time.sleep(0.01)
    return right(image)
"""


@pytest.mark.parametrize("options", [["-n4"], ["--concurrency=4"], ["-n2", "--concurrency=4"]], ids=" ".join)
def test_so_many_calls_are_in_flight_and_no_more(work, server, options):
    answer, together, places = server.respond, threading.Barrier(4), threading.Semaphore(4)

    def respond(seen):
        assert places.acquire(blocking=False)
        together.wait(60)
        places.release()
        return answer(seen)

    server.respond = respond
    run = work.pytest(*server.options(), *options)
    assert (run.status, len(server.seen), run.report["retries"]) == (0, 8, 0)
    assert "........" in run.output and "[100%]" in run.output


def test_k_and_lf_buy_only_what_they_select(work, server):
    server.respond = lambda seen: every_fourth_wrong(seen.image)
    command = ["run", *server.options(), *work.places, "-n4"]
    assert work.plotchain(*command, "-k", "beta").status == 1
    assert sorted(number_of(seen.image) for seen in server.seen) == [1, 3, 5, 7]
    server.seen.clear()
    assert work.plotchain(*command, "--lf", "--take=again").status == 1
    assert sorted(number_of(seen.image) for seen in server.seen) == [3, 7]


def test_x_starts_no_call_after_the_failure_and_scores_those_in_flight(work, server):
    write_dataset(work.dataset, 40)
    server.respond = lambda seen: server.wait_for(4) or wrong(seen.image)
    run = work.pytest(*server.options(), "-n4", "-x")
    assert (run.status, len(server.seen), len(work.replies())) == (2, 4, 4)
    assert (run.report["sources"]["live"], run.report["replies"]["missing"], run.report["stopped"]) == (4, 36, None)


def test_one_slow_reply_holds_up_no_other(work, server):
    answer = server.respond
    server.respond = lambda seen: (number_of(seen.image) == 0 and server.wait_for(8)) or answer(seen)
    run = work.pytest(*server.options(), "--concurrency=2")
    assert (run.status, len(server.seen), next(iter(run.verdicts))) == (0, 8, "item_000")


@pytest.mark.parametrize(("options", "processes"), [([], 1), (["-n2"], 2), (["--concurrency=2"], 2)], ids=str)
def test_a_function_never_shares_a_process_with_itself(work, options, processes):
    (work.folder / "lonely.py").write_text(NOT_THREAD_SAFE)
    run = work.plotchain(
        "run", "--model=python:lonely:read", *work.places, *options, keys={"PROCESSES": str(processes)}
    )
    assert (run.status, len(list(work.folder.glob("process-*")))) == (0, processes)
    assert "chatter" not in run.output
