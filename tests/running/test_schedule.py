import signal
import threading
import time

import pytest

from plotchain.running.calling.control import Control
from plotchain.running.calling.interrupts import gentle_interrupts
from plotchain.running.calling.rejections import Rejections
from plotchain.running.schedule import Schedule


def schedule_of(jobs, control=None):
    control = control or Control(print)
    return Schedule(jobs, control, None, Rejections(control, has_replies=False))


def test_a_consumer_that_leaves_waits_for_the_jobs_in_flight():
    ended = []

    def do(job):
        time.sleep(job)
        ended.append(job)

    results = schedule_of([0.01, 0.2, 0.2, 5]).results(do, 2)
    next(results)
    results.close()
    assert ended == [0.01, 0.2, 0.2]


def test_a_second_ctrl_c_abandons_the_jobs_also_when_it_lands_in_the_consumer():
    control = Control(print)
    released = threading.Event()
    ended = []

    def do(seconds):
        released.wait(seconds)
        ended.append(seconds)

    with gentle_interrupts(control, call_timeout_s=60):
        results = schedule_of([0.01, 20], control).results(do, 2)
        next(results)
        signal.raise_signal(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
        results.close()
    assert ended == [0.01]
    released.set()


def test_a_job_that_raises_ends_the_run_after_those_in_flight_and_starts_no_other():
    both_started, finished = threading.Barrier(2, timeout=60), []

    def do(job):
        both_started.wait()
        if job == "broken":
            raise SystemExit(job)
        time.sleep(0.2)
        return job.upper()

    with pytest.raises(SystemExit, match="broken"):
        finished.extend(schedule_of(["broken", "paid", "later"]).results(do, 2))
    assert finished == [("paid", "PAID")]
