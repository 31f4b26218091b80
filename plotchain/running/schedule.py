"""In which order the work of a run is started, and how much of it at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

Job = TypeVar("Job")
Result = TypeVar("Result")

# Steps of this length leave no stretch of a list out for long.
_GOLDEN_RATIO = 0.618
_WAKE_FOR_SIGNALS_S = 0.1


class Schedule:
    """Work starts only when its consumer comes back for more, so a consumer that stops buys nothing ahead.

    While `cautious` is true, jobs run one at a time and are taken from all over the list.
    """

    def __init__(self, go_on: Callable[[], bool], cautious: Callable[[], bool]) -> None:
        self._go_on = go_on
        self._cautious = cautious
        self._position = 0.999

    def in_turn(self, jobs: Sequence[Job]) -> Iterator[Job]:
        waiting = deque(jobs)
        while waiting and self._go_on():
            yield self._next(waiting)

    def in_threads(self, jobs: Sequence[Job], do: Callable[[Job], Result], most: int) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, as they finish. `do` must not raise."""
        waiting, running = deque(jobs), 0
        finished: queue.SimpleQueue[tuple[Job, Result]] = queue.SimpleQueue()
        while True:
            while self._go_on() and waiting and running < (1 if self._cautious() else most):
                # An executor joins its threads at exit, so a second Ctrl-C could not leave a hanging call behind.
                work = threading.Thread(target=lambda job: finished.put((job, do(job))), args=[self._next(waiting)])
                work.daemon = True
                work.start()
                running += 1
            if not running:
                return
            with suppress(queue.Empty):
                result = finished.get(timeout=_WAKE_FOR_SIGNALS_S)
                running -= 1
                yield result

    def _next(self, waiting: deque[Job]) -> Job:
        if not self._cautious():
            return waiting.popleft()
        index = int(self._position * len(waiting))
        self._position = (self._position + _GOLDEN_RATIO) % 1
        job = waiting[index]
        del waiting[index]
        return job
