"""State that all threads and worker processes of one run share, kept in a temporary folder."""

import json
import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from plotchain._util.errors import ExitStatus
from plotchain._util.writing import write_once
from plotchain.running.stop import RunStopped

POLL_S = 0.05


@dataclass
class State:
    next_request_at: float = 0.0
    next_notice_at: float = 0.0
    retries: int = 0
    failures_in_a_row: int = 0
    spent_usd: float = 0.0
    dearest_call_usd: float | None = None
    calls_in_flight: dict[str, float] = field(default_factory=dict)
    no_temperature: bool = False
    use_max_completion_tokens: bool = False
    lowered_cap: int | None = None


class Board:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(tempfile.mkdtemp(prefix="plotchain-run-"))
        self._state = self.folder / "state.json"
        self._stop = self.folder / "stop.json"
        self._threads = threading.Lock()
        self._processes = FileLock(self.folder / "state.lock")

    @contextmanager
    def edit(self) -> Iterator[State]:
        with self._threads, self._processes.acquire(poll_interval=0.002):
            state = State(**json.loads(self._state.read_bytes())) if self._state.exists() else State()
            before = asdict(state)
            yield state
            if (after := asdict(state)) != before:
                # Replaced whole, as a worker can be killed in the middle of a write.
                draft = self._state.with_suffix(".new")
                draft.write_text(json.dumps(after))
                draft.replace(self._state)

    def stop(self, reason: str, status: ExitStatus = ExitStatus.INCOMPLETE) -> RunStopped:
        """The first reason stands. Takes no lock, so that a signal handler can call it."""
        try:
            write_once(self._stop, json.dumps([reason, status]))
        except OSError:
            self.remove()  # With a full disk, this still stops the others.
        return RunStopped(reason, status)

    def stopped(self) -> RunStopped | None:
        try:
            reason, status = json.loads(self._stop.read_bytes())
        except FileNotFoundError:
            return None if os.path.isdir(self.folder) else RunStopped(f"{self.folder} is gone")
        return RunStopped(reason, ExitStatus(status))

    def retries(self) -> int:
        with self.edit() as state:
            return state.retries

    def pause(self, seconds: float = 0) -> None:
        """Sleep, but raise as soon as the run is stopped."""
        until = time.monotonic() + seconds
        while True:
            if stop := self.stopped():
                raise stop
            if (left := until - time.monotonic()) <= 0:
                return
            time.sleep(min(left, 4 * POLL_S))

    @contextmanager
    def holding_one_of(self, paths: Sequence[Path]) -> Iterator[None]:
        """Wait for any of these lock files. The system frees a lock whose holder is killed."""
        locks = list(map(FileLock, paths))
        while not (held := next(filter(_taken_at_once, locks), None)):
            self.pause(POLL_S)
        try:
            yield
        finally:
            held.release()

    def remove(self) -> None:
        """This also stops whoever still uses the board."""
        shutil.rmtree(self.folder, ignore_errors=True)


def _taken_at_once(lock: BaseFileLock) -> bool:
    with suppress(Timeout):
        lock.acquire(blocking=False)
    return lock.is_locked
