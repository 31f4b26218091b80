"""The order to stop, the time, and the way to the user."""

import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

POLL_S = 0.02

Notify = Callable[[str], None]


class Clock(Protocol):
    """The `time` module, or a simulation of it."""

    def monotonic(self) -> float: ...

    def sleep(self, seconds: float, /) -> None: ...


class StopCause(Enum):
    NO_MORE_WANTED = auto()  # as under `pytest -x`
    INTERRUPTED = auto()
    OUT_OF_MONEY = auto()
    GAVE_UP = auto()  # The same command may get further later.
    CANNOT_RUN = auto()  # Nothing will work until the user changes something.


class RunStopped(Exception):
    """`reason` is for people, and `cause` for the code."""

    def __init__(self, reason: str | None, cause: StopCause) -> None:
        super().__init__(reason)
        self.reason = reason
        self.cause = cause


class Control:
    """It takes no lock, so that a signal handler can use it."""

    def __init__(self, notify: Notify, clock: Clock = time) -> None:
        self.notify = notify
        self.abandons_calls = False  # The user will not wait for those in flight.
        self._clock = clock
        self._stops: list[tuple[str | None, StopCause]] = []
        self._said: dict[str, object] = {}

    @property
    def stopped(self) -> RunStopped | None:
        return RunStopped(*self._stops[0]) if self._stops else None

    def stop(self, reason: str | None, cause: StopCause = StopCause.GAVE_UP) -> RunStopped:
        """No new call starts after this. The first reason stands."""
        self._stops.append((reason, cause))
        return RunStopped(reason, cause)

    def now(self) -> float:
        return self._clock.monotonic()

    def pause(self, seconds: float = 0) -> None:
        """Sleeps, but raises as soon as the run is stopped."""
        until = self.now() + seconds
        while not (stop := self.stopped):
            left = until - self.now()
            if left <= 0:
                return
            self._clock.sleep(min(left, POLL_S))
        raise stop

    def notify_once(self, topic: str, message: str) -> None:
        mine = object()
        if self._said.setdefault(topic, mine) is mine:
            self.notify(message)
