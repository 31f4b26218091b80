"""In which order the work of a run is started, and how much of it at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Generic, TypeVar

from plotchain.running.calling.rejections import Rejections

Job = TypeVar("Job")
Result = TypeVar("Result")

# Steps of this length leave no stretch of a list out for long.
_GOLDEN_RATIO = 0.618
_WAKE_FOR_SIGNALS_S = 0.1


class Schedule(Generic[Job]):
    """With `go_on`, work starts only when its consumer comes back for more, so one that stops buys nothing ahead.

    While `rejections` wants trials, jobs run one at a time and are taken from all over the list.
    """

    def __init__(self, jobs: Sequence[Job], go_on: Callable[[], bool] | None, rejections: Rejections | None) -> None:
        self._waiting = deque(jobs)
        self._go_on = go_on or (lambda: True)
        self._works_ahead = go_on is None
        self._rejections = rejections
        self._position = 0.999
        self._taking = threading.Lock()

    def in_turn(self) -> Iterator[Job]:
        while self._go_on() and (job := self._next(alone=True)):
            yield job

    def in_threads(self, do: Callable[[Job], Result], most: int) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, as they finish. If `do` raises, so does this, once the jobs in flight are done."""
        threads = 0
        crashes: list[BaseException] = []
        finished: queue.SimpleQueue[tuple[tuple[Job, Result] | None, bool]] = queue.SimpleQueue()

        def work(job: Job | None) -> None:
            while job is not None:
                try:
                    done = job, do(job)
                except BaseException as error:
                    done = None
                    crashes.append(error)
                    self._drop_waiting()
                job = self._next(alone=False) if self._works_ahead else None
                finished.put((done, job is None))

        try:
            while True:
                while self._go_on() and threads < most and (job := self._next(alone=not threads)):
                    # An executor joins its threads at exit, so a second Ctrl-C could not leave a hanging call behind.
                    threading.Thread(target=work, args=[job], daemon=True).start()
                    threads += 1
                if not threads:
                    break
                with suppress(queue.Empty):
                    done, thread_ended = finished.get(timeout=_WAKE_FOR_SIGNALS_S)
                    threads -= thread_ended
                    if done:
                        yield done
        finally:
            self._drop_waiting()
        if crashes:
            raise crashes[0]

    def _drop_waiting(self) -> None:
        with self._taking:
            self._waiting.clear()

    def _next(self, *, alone: bool) -> Job | None:
        """`alone` says that nothing is running."""
        with self._taking:
            if not self._waiting:
                return None
            if not (self._rejections and self._rejections.wants_trials):
                return self._waiting.popleft()
            if not alone:
                return None
            self._rejections.begin_trial()
            index = int(self._position * len(self._waiting))
            self._position = (self._position + _GOLDEN_RATIO) % 1
            job = self._waiting[index]
            del self._waiting[index]
            return job
