"""Ctrl-C, SIGTERM and SIGHUP stop new calls. Those in flight are paid for, so they are awaited."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plotchain.running.calling.control import Control, StopCause

STOP_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
# A wrapper such as `timeout` passes a signal on to a process that has just had it.
_ECHO_S = 0.1


@contextmanager
def gentle_interrupts(control: Control) -> Iterator[None]:
    """A second Ctrl-C or SIGTERM raises KeyboardInterrupt. A closed terminal may send SIGHUP twice, so that cannot."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    if hasattr(signal, "SIGHUP") and previous[signal.SIGHUP] == signal.SIG_IGN:
        del previous[signal.SIGHUP]  # nohup

    def on_first(*_: object) -> None:
        for number in previous:
            signal.signal(number, signal.SIG_IGN)
        control.stop("interrupted", StopCause.INTERRUPTED)
        time.sleep(_ECHO_S)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        control.notify("interrupted: waiting for the calls in flight. Press Ctrl-C again to abandon them")

    for number in previous:
        signal.signal(number, on_first)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
