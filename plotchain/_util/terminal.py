"""The standard streams during a run."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

from plotchain._util.text import printable, without_log_commands


class _Forgiving:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError:
            # What stays in the buffer would fail again when Python exits, and change the exit status.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
                self._stream.flush()


@contextmanager
def forgiving_output() -> Iterator[None]:
    """A closed pipe or terminal must not end a run that has calls in flight."""
    usual = sys.stdout, sys.stderr
    forgiving = [cast(TextIO, _Forgiving(stream)) if stream else stream for stream in usual]
    sys.stdout, sys.stderr = forgiving
    try:
        yield
    finally:
        for stream in filter(None, forgiving):
            stream.flush()
        sys.stdout, sys.stderr = usual


class _Filtered:
    def __init__(self, stream: TextIO, redact: Callable[[str], str]) -> None:
        self._stream = stream
        self._redact = redact

    def write(self, text: str) -> int:
        self._stream.write(without_log_commands(self._redact(text)))
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


@contextmanager
def redacted_output(redact: Callable[[str], str]) -> Iterator[None]:
    """Whatever a user's code prints in this block passes through `redact`."""
    stdout = cast(TextIO, sys.stdout and _Filtered(sys.stdout, redact))
    stderr = cast(TextIO, sys.stderr and _Filtered(sys.stderr, redact))
    with redirect_stdout(stdout), redirect_stderr(stderr):
        yield


@contextmanager
def notices_past_capture() -> Iterator[Callable[[str], None]]:
    """Writes to the real standard error at once, from any thread or a signal handler."""
    terminal = os.dup(sys.__stderr__.fileno() if sys.__stderr__ else 2)
    still_open = [terminal]

    def notify(message: str) -> None:
        for descriptor in still_open:
            with suppress(OSError):
                os.write(descriptor, f"\nplotchain: {printable(message)}\n".encode())

    try:
        yield notify
    finally:
        os.close(still_open.pop())
