"""Makes a second run wait for a reply, rather than buy it too.

The locks lie beside the cassettes, since that folder is all that two runs are sure to share.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from plotchain.models.failures import CallFailed
from plotchain.models.settings import DEFAULT_TIMEOUT_S
from plotchain.running.calling.control import POLL_S, Control

_SILENT_WAIT_S = 2


class Claims:
    """`patience_s` is how long another run may take over one reply."""

    def __init__(self, control: Control, folder: Path, patience_s: float = DEFAULT_TIMEOUT_S) -> None:
        self._control = control
        self._patience_s = patience_s
        self._new_folders = list(takewhile(lambda path: not os.path.lexists(path), (folder, *folder.parents)))

    @contextmanager
    def holding(self, cassette: Path) -> Iterator[None]:
        """Holds the right to buy this reply. Raises CallFailed if another run does not let go of it.

        The system frees a lock whose holder is killed, but not one whose holder is suspended.
        """
        path = cassette.with_name(f".{cassette.stem}.lock")
        lock = FileLock(path)
        started = self._control.now()
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except (Timeout, FileNotFoundError):  # Another run may have just removed the empty folder.
                self._wait_for_holder(path, self._control.now() - started)
        try:
            yield
        finally:
            # A waiter may lock the unlinked file. filelock 4.7 notices that and tries again, and 3.16 does not.
            with suppress(OSError):
                path.unlink()
            lock.release()

    def close(self) -> None:
        """A run that recorded nothing leaves no folder behind."""
        with suppress(OSError):
            for folder in self._new_folders:
                folder.rmdir()

    def _wait_for_holder(self, lock: Path, waited_s: float) -> None:
        remedy = "if that run is suspended, resume it or end it"
        if waited_s > self._patience_s:
            raise CallFailed(f"another run has been asking for this reply for {waited_s:.0f} s; {remedy}")
        if waited_s > _SILENT_WAIT_S:
            self._control.notify_once("claim", f"waiting for another run, which holds {lock}; {remedy}")
        self._control.pause(POLL_S)
