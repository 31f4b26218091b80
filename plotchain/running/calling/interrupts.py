"""Ctrl-C stops new calls. Those in flight are paid for, so they are awaited, unless Ctrl-C comes again."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from plotchain.running.calling.board import Board


@contextmanager
def gentle_interrupts(board: Board, notify: Callable[[str], None] | None) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return

    def on_interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        board.stop("interrupted")
        if notify:
            notify("interrupted: waiting for the calls in flight. Press Ctrl-C again to abandon them")

    previous = signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
