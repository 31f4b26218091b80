"""In which order the work of a run is started, and how much of it at once."""

import queue
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from plotchain.running.calling.control import Control, StopCause
from plotchain.running.calling.rejections import Rejections

Job = TypeVar("Job")
Result = TypeVar("Result")

# Steps of this length leave no stretch of a list out for long.
_GOLDEN_RATIO = 0.618
_NEAR_THE_END = 0.999
_WAKE_FOR_SIGNALS_S = 0.1


class _News(NamedTuple, Generic[Job, Result]):
    done: tuple[Job, Result] | None
    thread_ended: bool


class Schedule(Generic[Job]):
    """With `wants_more`, work starts only when its consumer comes back, so one that stops buys nothing ahead.

    While `rejections` wants trials, jobs run one at a time and are taken from all over the list.
    """

    def __init__(
        self, jobs: Sequence[Job], control: Control, wants_more: Callable[[], bool] | None, rejections: Rejections
    ) -> None:
        self._waiting = deque(jobs)
        self._control = control
        self._wants_more = wants_more
        self._rejections = rejections
        self._position = _NEAR_THE_END
        self._taking = threading.Lock()
        self._threads = 0

    def results(self, do: Callable[[Job], Result], at_once: int, ahead: int = 0) -> Iterator[tuple[Job, Result]]:
        """Each job with its result, as they finish. One at a time runs in the caller's own thread.

        Once replies are coming, so many jobs are started `ahead`. They get ready, and then wait in `do` for a place.
        """
        if at_once > 1:
            yield from self._in_threads(do, at_once, 0 if self._wants_more else ahead)
            return
        while self._is_more_wanted() and (job := self._next(alone=True)):
            yield job, do(job)

    def _in_threads(self, do: Callable[[Job], Result], at_once: int, ahead: int) -> Iterator[tuple[Job, Result]]:
        """The jobs in flight are paid for, so whatever ends this early waits for them, but for a second Ctrl-C."""
        crashes: list[BaseException] = []
        news: queue.SimpleQueue[_News[Job, Result]] = queue.SimpleQueue()

        def work(job: Job | None) -> None:
            while job is not None:
                done = None
                try:
                    done = job, do(job)
                except BaseException as error:
                    crashes.append(error)
                    self._stop()
                job = None if self._wants_more else self._next(alone=False)
                news.put(_News(done, thread_ended=job is None))

        try:
            while True:
                most = at_once + ahead if self._rejections.replies_are_coming else at_once
                while self._is_more_wanted() and self._threads < most and (job := self._next(alone=not self._threads)):
                    # An executor joins its threads at exit, so a second Ctrl-C could not leave a hanging call behind.
                    threading.Thread(target=work, args=[job], daemon=True).start()
                    self._threads += 1
                if not self._threads:
                    break
                if done := self._wait_for(news):
                    yield done
        except KeyboardInterrupt:
            self._stop()
            raise
        except BaseException:
            self._stop()
            while self._threads and not self._control.abandons_calls:
                self._wait_for(news)
            raise
        if crashes:
            raise crashes[0]

    def _wait_for(self, news: "queue.SimpleQueue[_News[Job, Result]]") -> tuple[Job, Result] | None:
        try:
            latest = news.get(timeout=_WAKE_FOR_SIGNALS_S)
        except queue.Empty:
            return None
        if latest.thread_ended:
            self._threads -= 1
        return latest.done

    def _is_more_wanted(self) -> bool:
        if self._wants_more is None or self._wants_more():
            return True
        self._stop()
        return False

    def _stop(self) -> None:
        self._control.stop(None, StopCause.NO_MORE_WANTED)
        with self._taking:
            self._waiting.clear()

    def _next(self, *, alone: bool) -> Job | None:
        """`alone` says that nothing is running."""
        with self._taking:
            if not self._waiting:
                return None
            if not self._rejections.wants_trials:
                return self._waiting.popleft()
            if not alone:
                return None
            self._rejections.begin_trial()
            index = int(self._position * len(self._waiting))
            self._position = (self._position + _GOLDEN_RATIO) % 1
            job = self._waiting[index]
            del self._waiting[index]
            return job
