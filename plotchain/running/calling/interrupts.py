"""Ctrl-C, SIGTERM, SIGHUP and a test's timeout stop new calls. Those in flight are paid for, so they are awaited."""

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
def gentle_interrupts(control: Control, call_timeout_s: float) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    with _alarm_deferred(control, call_timeout_s), _stop_signals_caught(control):
        yield


@contextmanager
def _alarm_deferred(control: Control, call_timeout_s: float) -> Iterator[None]:
    """A timer that is already running, such as pytest-timeout's, goes off once the calls in flight have ended.

    A user's function may hang, so it waits for one call's timeout at most.
    """
    usual = signal.getsignal(signal.SIGALRM) if hasattr(signal, "SIGALRM") else None
    if not callable(usual) or not signal.getitimer(signal.ITIMER_REAL)[0]:
        yield
        return
    has_gone_off = False

    def on_alarm(*_: object) -> None:
        nonlocal has_gone_off
        has_gone_off = True
        control.stop("the time limit around this run is reached")
        signal.signal(signal.SIGALRM, usual)
        signal.setitimer(signal.ITIMER_REAL, call_timeout_s)

    signal.signal(signal.SIGALRM, on_alarm)
    try:
        yield
    finally:
        signal.signal(signal.SIGALRM, usual)
        if has_gone_off:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.raise_signal(signal.SIGALRM)


@contextmanager
def _stop_signals_caught(control: Control) -> Iterator[None]:
    """A second Ctrl-C or SIGTERM raises KeyboardInterrupt. A closed terminal may send SIGHUP twice, so that cannot."""
    previous = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    if hasattr(signal, "SIGHUP") and previous[signal.SIGHUP] == signal.SIG_IGN:
        del previous[signal.SIGHUP]  # nohup

    def on_second(*_: object) -> None:
        control.abandons_calls = True  # The exception may land in whoever takes the results, and reach no caller.
        raise KeyboardInterrupt

    def on_first(*_: object) -> None:
        for number in previous:
            signal.signal(number, signal.SIG_IGN)
        control.stop("interrupted", StopCause.INTERRUPTED)
        time.sleep(_ECHO_S)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, on_second)
        control.notify("interrupted: waiting for the calls in flight. Press Ctrl-C again to abandon them")

    for number in previous:
        signal.signal(number, on_first)
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
