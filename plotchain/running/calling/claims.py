"""Makes a second run wait for a reply, rather than buy it too.

The locks lie beside the cassettes, since that folder is all that two runs are sure to share.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from filelock import FileLock, Timeout

from plotchain.running.calling.control import POLL_S, Control


class Claims:
    def __init__(self, control: Control, folder: Path) -> None:
        self._control = control
        self._new_folders = list(takewhile(lambda path: not os.path.lexists(path), (folder, *folder.parents)))

    @contextmanager
    def holding(self, cassette: Path) -> Iterator[None]:
        """The system frees a lock whose holder is killed."""
        path = cassette.with_name(f".{cassette.stem}.lock")
        lock = FileLock(path)
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except (Timeout, FileNotFoundError):  # Another run may have just removed the empty folder.
                self._control.pause(POLL_S)
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()
            lock.release()

    def close(self) -> None:
        """A run that recorded nothing leaves no folder behind."""
        with suppress(OSError):
            for folder in self._new_folders:
                folder.rmdir()
