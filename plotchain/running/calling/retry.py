"""The one retry policy, for all providers."""

import math
import random
import threading
from dataclasses import dataclass

from plotchain._util.text import counted
from plotchain.models.failures import CallFailed, RateLimited, Transient
from plotchain.running.calling.control import Control
from plotchain.running.calling.pace import Pace

FIRST_BACKOFF_S = 1
LONGEST_BACKOFF_S = 16
# Once a call has given up and nothing has worked since, later calls only look whether the server is back.
WAIT_WHILE_DOWN_S = 5
FAILURES_UNTIL_DOWN = 5
MOST_BILLED_ATTEMPTS = 3
# The run's pace spaces the retries of a rate limit. Only a call that is refused again and again waits by itself.
_REFUSALS_WITHOUT_BACKOFF = 3
_LONGEST_JITTER_S = 0.25
_SECONDS_BETWEEN_NOTICES = 2
_SECONDS_BETWEEN_NOTICES_OF_A_LIMIT = 20

# Its own generator: a user's code that seeds `random` would make all calls retry in step.
_jitter = random.SystemRandom()


@dataclass
class Patience:
    """How long one call has been failing."""

    failures: int = 0
    billed_failures: int = 0
    since: float = 0.0


class Retries:
    def __init__(self, control: Control, pace: Pace, max_wait_s: float, timeout_s: float) -> None:
        self.count = 0
        self._control = control
        self._pace = pace
        self._max_wait_s = max_wait_s
        self._timeout_s = timeout_s
        self._lock = threading.Lock()
        self._given_up_in_a_row = 0
        self._last_reply_at = -math.inf
        self._next_notice_at = -math.inf

    def note_reply(self) -> None:
        with self._lock:
            self._given_up_in_a_row = 0
            self._last_reply_at = self._control.now()

    def wait_or_give_up(self, patience: Patience, failure: Transient, shown: str, turn: int, took_s: float) -> None:
        """Returns when the call may be tried again. Raises CallFailed if it may not."""
        hint = max(0, failure.delay_hint_s or 0)
        left = self._time_left(patience, failure, took_s)
        if left <= 0 or hint > left:
            raise self._given_up(f"{shown} (it asks for a wait of {hint:.0f} s; see --max-wait)" if hint else shown)
        limited = isinstance(failure, RateLimited)
        if limited:
            self._pace.note_refusal(turn, hint)
        delay = min(left, _delay(patience.failures, hint, limited))
        when = f"in {delay:.1f} s" if delay else "in its turn"
        self._announce(f"{shown}; retrying {when}", limited)
        self._control.pause(delay)

    def _time_left(self, patience: Patience, failure: Transient, took_s: float) -> float:
        now = self._control.now()
        with self._lock:
            down = self._given_up_in_a_row > 0
            last_reply_at = self._last_reply_at
        if not patience.failures:
            # A first timeout may be one slow reply, so it does not use up the wait unless the server looks down.
            patience.since = now - took_s if down else now
        patience.failures += 1
        # While other calls get through, this one's turn will come. But an attempt that may be billed must not recur.
        if failure.billed or took_s >= self._timeout_s:
            patience.billed_failures += 1
        else:
            patience.since = max(patience.since, last_reply_at)
        if patience.billed_failures >= MOST_BILLED_ATTEMPTS:
            return 0
        server_is_up = failure.delay_hint_s or isinstance(failure, RateLimited)
        wait = min(self._max_wait_s, WAIT_WHILE_DOWN_S) if down and not server_is_up else self._max_wait_s
        return wait - (now - patience.since)

    def _given_up(self, shown: str) -> CallFailed:
        with self._lock:
            self._given_up_in_a_row += 1
            if self._given_up_in_a_row >= FAILURES_UNTIL_DOWN:
                self._control.stop(f"the server stays down: {FAILURES_UNTIL_DOWN} calls in a row failed. Last: {shown}")
        return CallFailed(shown)

    def _announce(self, message: str, limited: bool) -> None:
        now = self._control.now()
        with self._lock:
            self.count += 1
            if now < self._next_notice_at:
                return
            self._next_notice_at = now + (_SECONDS_BETWEEN_NOTICES_OF_A_LIMIT if limited else _SECONDS_BETWEEN_NOTICES)
        self._control.notify(f"{message} ({counted(self.count, 'retry')} so far)")


def _delay(failures: int, hint_s: float, limited: bool) -> float:
    """Returns the longer of the server's hint and our own backoff, with some jitter."""
    doublings = failures - 1
    if limited:
        doublings -= _REFUSALS_WITHOUT_BACKOFF
    backoff = 0.0
    if doublings >= 0:
        backoff = min(LONGEST_BACKOFF_S, FIRST_BACKOFF_S * 2 ** min(doublings, 10)) * _jitter.uniform(0.5, 1)
    return hint_s + _jitter.uniform(0, _LONGEST_JITTER_S) if hint_s > backoff else backoff
