"""Spaces the requests of a run: by `--rpm`, and by what a server's rate limit turns out to be."""

import math
import threading

from plotchain.running.calling.control import POLL_S, Control

# A refusal slows the pace by about as much as six replies speed it up, so a steady limit refuses few requests.
_SLOWDOWN = 1.1
_SPEEDUP = 0.985
_REPLIES_PER_FASTER_SPEEDUP = 10
_MOST_SLOWDOWNS_IN_A_ROW = 6
# A refused request used none of the limit, so the next need not wait a whole gap.
_GAP_AFTER_A_REFUSAL = 0.25
_SHORTEST_GAP_S = 0.05
_LONGEST_GAP_S = 5
_SECONDS_BETWEEN_NOTICES = 20


class Pace:
    """Refusals in a row also double the gap, but only while they last: a spent minute says little about the rate."""

    def __init__(self, control: Control, rpm: float | None) -> None:
        self._control = control
        self._least_gap_s = 60 / rpm if rpm else 0.0
        self._queue = threading.Lock()
        self._state = threading.Lock()
        self._gap_s = 0.0
        self._turn = 0
        self._turn_at = -math.inf
        self._held_until = -math.inf
        self._next_notice_at = -math.inf
        self._refused_turn = -1
        self._refusals_in_a_row = 0
        self._replies_in_a_row = 0

    def wait_for_turn(self) -> int:
        """Waits until a request may go out. Returns the turn's number, for `note_refusal`."""
        with self._queue:
            while (left := self._next_turn_at() - self._control.now()) > 0:
                self._control.pause(min(left, POLL_S))
            self._control.pause()
            with self._state:
                self._turn += 1
                self._turn_at = self._control.now()
                return self._turn

    def note_refusal(self, turn: int, delay_s: float) -> None:
        now = self._control.now()
        with self._state:
            self._held_until = max(self._held_until, now + delay_s)
            self._replies_in_a_row = 0
            if turn <= self._refused_turn:
                return  # It was sent before the last slowdown.
            self._refusals_in_a_row = self._refusals_in_a_row + 1 if turn == self._refused_turn + 1 else 1
            self._refused_turn = self._turn
            if self._refusals_in_a_row <= _MOST_SLOWDOWNS_IN_A_ROW:
                self._gap_s = min(_LONGEST_GAP_S, max(_SHORTEST_GAP_S, self._least_gap_s, self._gap_s) * _SLOWDOWN)
            if now < self._next_notice_at:
                return
            self._next_notice_at = now + _SECONDS_BETWEEN_NOTICES
        self._control.notify("the server limits the rate of calls; slowing down to its pace")

    def note_reply(self) -> None:
        with self._state:
            self._replies_in_a_row += 1
            self._gap_s *= _SPEEDUP ** (1 + self._replies_in_a_row // _REPLIES_PER_FASTER_SPEEDUP)
            if not 0 < self._gap_s < _SHORTEST_GAP_S / 10:
                return
            self._gap_s = 0
        self._control.notify("the server no longer limits the rate of calls; back at full speed")

    def _next_turn_at(self) -> float:
        with self._state:
            gap = self._gap_s
            if self._refused_turn == self._turn:
                gap = min(_LONGEST_GAP_S, gap * _GAP_AFTER_A_REFUSAL * 2 ** min(self._refusals_in_a_row - 1, 12))
            return max(self._held_until, self._turn_at + max(gap, self._least_gap_s))
