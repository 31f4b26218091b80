"""Keeps a run within `--max-cost`, and counts what failed attempts were billed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from plotchain._util.text import dollars
from plotchain.models.cost import PriceList
from plotchain.models.reply import Reply
from plotchain.running.calling.control import POLL_S, Control, StopCause


class Budget:
    """Admits an attempt only if the limit would hold with it and all in flight costing the most seen so far."""

    def __init__(self, control: Control, prices: PriceList, limit: float | None) -> None:
        self.failed_attempts_usd = 0.0
        self._control = control
        self._prices = prices
        self._limit = limit
        self._lock = threading.Lock()
        self._spent_usd = 0.0
        self._max_call_cost_usd: float | None = None
        self._in_flight = 0

    @contextmanager
    def reserved(self) -> Iterator[None]:
        while not self._admit():
            self._control.pause(POLL_S)
        try:
            yield
        finally:
            with self._lock:
                self._in_flight -= 1

    def charge(self, reply: Reply) -> None:
        if self._limit is None:
            return
        if (cost := self._prices.cost_of(reply)) is None:
            cause = "the server reports no token counts" if None in (reply.input_tokens, reply.output_tokens) else None
            reason = f"--max-cost cannot be kept: {cause or 'the price is unknown; pass --price=IN,OUT'}"
            self._control.stop(reason, StopCause.CANNOT_RUN)
            return
        with self._lock:
            self._spent_usd += cost
            if reply.input_tokens:  # A prompt that a filter blocked is free, and says nothing about the others.
                self._max_call_cost_usd = max(cost, self._max_call_cost_usd or 0)

    def charge_failure(self, billed: Reply) -> None:
        cost = self._prices.cost_of(billed) or 0
        with self._lock:
            self.failed_attempts_usd += cost
            self._spent_usd += cost

    def _admit(self) -> bool:
        self._control.pause()
        with self._lock:
            if self._limit is None:
                fits = True
            elif self._max_call_cost_usd is None:
                fits = self._spent_usd < self._limit and not self._in_flight
            else:
                fits = self._spent_usd + (self._in_flight + 1) * self._max_call_cost_usd <= self._limit * (1 + 1e-9)
            self._in_flight += fits
            if self._in_flight:
                return fits
        raise self._control.stop(f"--max-cost of {dollars(self._limit)} is reached: {dollars(self._spent_usd)} spent")
