"""The order to stop, and the way to the user."""

import time
from collections.abc import Callable

from plotchain._util.errors import ExitStatus

POLL_S = 0.02

Notify = Callable[[str], None]


class RunStopped(Exception):
    """`reason` is None where the caller merely wants no more, as under `pytest -x`."""

    def __init__(self, reason: str | None, status: ExitStatus) -> None:
        super().__init__(reason)
        self.reason = reason
        self.status = status


class Control:
    """It takes no lock, so that a signal handler can use it."""

    def __init__(self, notify: Notify) -> None:
        self.notify = notify
        self._stops: list[tuple[str | None, ExitStatus]] = []
        self._said: dict[str, object] = {}

    @property
    def stopped(self) -> RunStopped | None:
        return RunStopped(*self._stops[0]) if self._stops else None

    def stop(self, reason: str | None, status: ExitStatus = ExitStatus.INCOMPLETE) -> RunStopped:
        """No new call starts after this. The first reason stands."""
        self._stops.append((reason, status))
        return RunStopped(reason, status)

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
