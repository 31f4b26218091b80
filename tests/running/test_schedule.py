import threading
import time

import pytest

from plotchain.running.schedule import Schedule


def test_a_job_that_raises_ends_the_run_after_those_in_flight_and_starts_no_other():
    both_started, finished = threading.Barrier(2, timeout=60), []

    def do(job):
        both_started.wait()
        if job == "broken":
            raise SystemExit(job)
        time.sleep(0.2)
        return job.upper()

    with pytest.raises(SystemExit, match="broken"):
        finished.extend(Schedule(["broken", "paid", "later"], None, None).in_threads(do, 2))
    assert finished == [("paid", "PAID")]
