"""The run-wide limits: requests a minute, and money."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

from plotchain._util.errors import ExitStatus
from plotchain._util.text import dollars
from plotchain.models.cost import PriceList
from plotchain.models.reply import Reply
from plotchain.running.calling.board import POLL_S, Board


def wait_for_turn(board: Board, rpm: float | None) -> None:
    wait = 0.0
    if rpm:
        with board.edit() as state:
            now = time.time()
            wait = max(0, state.next_request_at - now)
            state.next_request_at = now + wait + 60 / rpm
    board.pause(wait)


class Budget:
    """Admits a call only if the limit would hold with it and every call in flight as dear as the dearest so far."""

    def __init__(self, board: Board, prices: PriceList, limit: float | None, longest_call_s: float) -> None:
        self._board = board
        self._prices = prices
        self._limit = limit
        self._longest_call_s = longest_call_s

    @contextmanager
    def reserved(self) -> Iterator[None]:
        if self._limit is None:
            yield
            return
        ticket = os.urandom(8).hex()
        while not self._admit(ticket, self._limit):
            self._board.pause(POLL_S)
        try:
            yield
        finally:
            with self._board.edit() as state:
                state.calls_in_flight.pop(ticket, None)

    def charge(self, reply: Reply) -> None:
        if self._limit is None:
            return
        cost = self._prices.price(reply.input_tokens, reply.output_tokens, reply.cached_input_tokens)
        if cost is None:
            self._board.stop("--max-cost cannot be kept: the server reports no token counts", ExitStatus.CANNOT_RUN)
            return
        with self._board.edit() as state:
            state.spent_usd += cost
            state.dearest_call_usd = max(cost, state.dearest_call_usd or 0)

    def _admit(self, ticket: str, limit: float) -> bool:
        self._board.pause()
        with self._board.edit() as state:
            now = time.time()
            # A crashed worker never hands its ticket back, so tickets expire.
            others = sum(expiry > now for expiry in state.calls_in_flight.values())
            if state.dearest_call_usd is None:
                fits = limit > 0 and not others
            else:
                fits = state.spent_usd + (others + 1) * state.dearest_call_usd <= limit * (1 + 1e-9)
            if fits:
                state.calls_in_flight[ticket] = now + self._longest_call_s
        if not fits and not others:
            raise self._board.stop(f"--max-cost of {dollars(limit)} is reached: {dollars(state.spent_usd)} spent")
        return fits
