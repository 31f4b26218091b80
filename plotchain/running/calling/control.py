"""The order to stop, and the way to the user."""

import time
from collections.abc import Callable
from enum import Enum, auto

POLL_S = 0.02

Notify = Callable[[str], None]


class StopCause(Enum):
    NO_MORE_WANTED = auto()  # as under `pytest -x`
    INTERRUPTED = auto()
    GAVE_UP = auto()  # The same command may get further later, or with a higher limit.
    CANNOT_RUN = auto()  # Nothing will work until the user changes something.


class RunStopped(Exception):
    """`reason` is for people, and `cause` for the code."""

    def __init__(self, reason: str | None, cause: StopCause) -> None:
        super().__init__(reason)
        self.reason = reason
        self.cause = cause


class Control:
    """It takes no lock, so that a signal handler can use it."""

    def __init__(self, notify: Notify) -> None:
        self.notify = notify
        self._stops: list[tuple[str | None, StopCause]] = []
        self._said: dict[str, object] = {}

    @property
    def stopped(self) -> RunStopped | None:
        return RunStopped(*self._stops[0]) if self._stops else None

    def stop(self, reason: str | None, cause: StopCause = StopCause.GAVE_UP) -> RunStopped:
        """No new call starts after this. The first reason stands."""
        self._stops.append((reason, cause))
        return RunStopped(reason, cause)

    def pause(self, seconds: float = 0) -> None:
        """Sleep, but raise as soon as the run is stopped."""
        until = time.monotonic() + seconds
        while not (stop := self.stopped):
            if (left := until - time.monotonic()) <= 0:
                return
            time.sleep(min(left, POLL_S))
        raise stop

    def notify_once(self, topic: str, message: str) -> None:
        mine = object()
        if self._said.setdefault(topic, mine) is mine:
            self.notify(message)
