"""Keeps a run within `--max-cost`, and counts what failed attempts were billed."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from plotchain._util.text import counted, dollars
from plotchain.dataset.appearance import upright_size
from plotchain.models.cost import PriceList
from plotchain.models.failures import CallFailed
from plotchain.models.messages import Turn
from plotchain.models.names import Model
from plotchain.models.providers.base import Call
from plotchain.models.reply import Reply
from plotchain.models.settings import cap_in
from plotchain.models.vision import CHARACTERS_PER_TOKEN, picture_tokens
from plotchain.running.calling.control import POLL_S, Control, StopCause

_ROUNDING = 1 + 1e-9
_UNKNOWN_PRICE = "the price is unknown; pass --price=IN,OUT"


class Budget:
    """Lets at most one attempt pass the limit.

    An attempt starts only if the limit would hold with it costing the most seen so far, and with every other attempt
    of unknown cost running to the output cap. Those are the ones in flight, and the `unpriced_attempts`: failed ones,
    such as timeouts, that may have been billed for an amount that we were not told.
    """

    def __init__(self, control: Control, prices: PriceList, limit: float | None) -> None:
        self.unpriced_attempts = 0
        self._control = control
        self._prices = prices
        self._limit = limit
        self._lock = threading.Lock()
        self._replies_usd = 0.0
        self._failures_usd: list[float] = []
        self._in_flight = 0
        self._dearest_usd: float | None = None
        self._worst_case = Reply("", input_tokens=0, output_tokens=0)
        self._worst_case_usd: float | None = None

    @property
    def failed_attempts_usd(self) -> float:
        return sum(self._failures_usd, 0.0)

    @property
    def unpriced_at_worst_usd(self) -> float:
        return self.unpriced_attempts * (self._worst_case_usd or 0)

    @contextmanager
    def reserved(self, call: Call) -> Iterator[None]:
        """Waits until the attempt fits. Raises RunStopped if it never will."""
        if self._limit is not None:
            cap = cap_in(call.settings.extra) or call.settings.max_output_tokens
            self._raise_worst_case(Reply("", input_tokens=_input_tokens(self._prices.model, call), output_tokens=cap))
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
        cost = self._prices.cost_of(reply)
        if cost is None:
            has_counts = None not in (reply.input_tokens, reply.output_tokens)
            cause = _UNKNOWN_PRICE if has_counts else "the server reports no token counts"
            self._control.stop(f"--max-cost cannot be kept: {cause}", StopCause.CANNOT_RUN)
            return
        self._raise_worst_case(reply)
        with self._lock:
            if reply.cost_usd is not None:
                self._worst_case_usd = max(cost, self._worst_case_usd or 0)
            self._replies_usd += cost
            # A prompt that a filter blocked is free, and says nothing about the others.
            if reply.input_tokens or reply.cost_usd is not None:
                self._dearest_usd = max(cost, self._dearest_usd or 0)

    def charge_failure(self, failure: CallFailed) -> float | None:
        """Returns the amount that is known to be billed."""
        cost = self._prices.cost_of(failure.billed) if failure.billed else 0.0
        if failure.billed and self._limit is not None:
            self._raise_worst_case(failure.billed)
        with self._lock:
            if cost:
                self._failures_usd.append(cost)
            if cost is None or failure.may_be_billed:
                self.unpriced_attempts += 1
        return cost

    def refund_failure(self, cost: float | None) -> None:
        """Undoes `charge_failure`, for an attempt that turned out to be the reply."""
        with self._lock:
            if cost is None:
                self.unpriced_attempts -= 1
            elif cost:
                self._failures_usd.remove(cost)

    def _raise_worst_case(self, usage: Reply) -> None:
        """Widens the worst case to cover this usage. A reply may also name a dearer model or tier."""
        with self._lock:
            worst = self._worst_case
            self._worst_case = replace(
                worst,
                input_tokens=max(worst.input_tokens or 0, usage.input_tokens or 0),
                output_tokens=max(worst.output_tokens or 0, usage.output_tokens or 0),
                model_version=usage.model_version or worst.model_version,
                service_tier=usage.service_tier or worst.service_tier,
            )
            cost = self._prices.cost_of(self._worst_case)
            if cost is not None:
                self._worst_case_usd = max(cost, self._worst_case_usd or 0)

    def _admit(self) -> bool:
        self._control.pause()
        with self._lock:
            if self._fits():
                self._in_flight += 1
                return True
            if self._in_flight:
                return False
            reason = self._why_nothing_fits()
        raise self._control.stop(reason, StopCause.OUT_OF_MONEY)

    def _fits(self) -> bool:
        if self._limit is None:
            return True
        if self._worst_case_usd is None and self.unpriced_attempts > 1:
            return False
        of_unknown_cost = self._in_flight + self.unpriced_attempts
        committed = self._replies_usd + self.failed_attempts_usd + of_unknown_cost * (self._worst_case_usd or 0)
        if self._dearest_usd is None:  # Only a reply shows that replies can be priced.
            return committed < self._limit and not self._in_flight
        return committed + self._dearest_usd <= self._limit * _ROUNDING

    def _why_nothing_fits(self) -> str:
        spent = dollars(self._replies_usd + self.failed_attempts_usd)
        reached = f"--max-cost of {dollars(self._limit)} is reached: {spent} spent"
        if not self.unpriced_attempts:
            return reached
        unpriced = f"{counted(self.unpriced_attempts, 'failed attempt')} may have been billed"
        if self._worst_case_usd is None:
            return f"--max-cost cannot be kept: {unpriced}, and {_UNKNOWN_PRICE}"
        return f"{reached}, and {unpriced} up to {dollars(self.unpriced_at_worst_usd)}"


def _input_tokens(model: Model, call: Call) -> int:
    """Estimates the input, so that a request far larger than those before it has enough reserved."""
    contents: list[str | bytes] = [call.system or "", call.prompt, call.image, *map(repr, call.tools)]
    tokens = 0.0
    for message in call.later_messages:
        if isinstance(message, Turn):
            tokens += message.output_tokens or 0
        else:
            contents += [part for result in message.results for part in (result.content, result.caption)]
    for content in contents:
        if isinstance(content, str):
            tokens += len(content) / CHARACTERS_PER_TOKEN
            continue
        with suppress(ValueError):  # There may be no picture, or a user's function may have spoiled it.
            tokens += picture_tokens(model, *upright_size(content), call.settings.image_detail)
    return round(tokens)
