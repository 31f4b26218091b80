"""Changes to a request that a model asks for by rejecting it.

A change is tried on the rejected call alone. Later calls get it only once it has proved to be the whole run's need.
"""

import threading
from dataclasses import replace

from plotchain.models.providers.base import Call, NeedsAdjustment
from plotchain.models.settings import DEFAULT_OUTPUT_CAP
from plotchain.running.calling.control import Control

LOWEST_CAP = 1024
# One oversized picture can need a lower cap, so it takes several items to lower everyone's.
ITEMS_TO_LOWER_THE_CAP = 3


class Adjustments:
    def __init__(self, control: Control) -> None:
        self._control = control
        self._lock = threading.Lock()
        self._temperature_works: bool | None = None
        self._use_max_completion_tokens = False
        self._caps_that_worked: list[int] = []

    def applied_to(self, call: Call) -> Call:
        """The call with what the run has learnt so far."""
        settings = call.settings
        with self._lock:
            if self._temperature_works is False:
                settings = replace(settings, temperature=None)
            if len(self._caps_that_worked) >= ITEMS_TO_LOWER_THE_CAP:
                settings = replace(settings, max_output_tokens=max(self._caps_that_worked))
        return replace(call, settings=settings, use_max_completion_tokens=self._use_max_completion_tokens)

    def next_attempt(self, asked: Call, attempt: Call, rejection: NeedsAdjustment) -> Call | None:
        """None if there is nothing left to change. A cap that the user chose is never lowered."""
        settings, cap = attempt.settings, attempt.settings.max_output_tokens
        match rejection.adjustment:
            case "no_temperature" if settings.temperature is not None:
                return replace(attempt, settings=replace(settings, temperature=None))
            case "max_completion_tokens" if not attempt.use_max_completion_tokens:
                return replace(attempt, use_max_completion_tokens=True)
            case "lower_cap" if asked.settings.max_output_tokens == DEFAULT_OUTPUT_CAP and cap > LOWEST_CAP:
                lower = rejection.cap if rejection.cap and 0 < rejection.cap < cap else cap // 2
                return replace(attempt, settings=replace(settings, max_output_tokens=lower))
        return None

    def note_success(self, asked: Call, attempt: Call) -> None:
        wanted, sent = asked.settings, attempt.settings
        with self._lock:
            self._temperature_works = self._temperature_works or sent.temperature == wanted.temperature
            self._use_max_completion_tokens |= attempt.use_max_completion_tokens
            self._caps_that_worked.append(sent.max_output_tokens)
        say = self._control.notify_once
        if sent.temperature != wanted.temperature:
            say("temperature", f"the model refuses temperature {wanted.temperature:g}; going on without it")
        if attempt.use_max_completion_tokens:
            say("max_tokens", "the model refuses max_tokens; sending max_completion_tokens instead")
        if sent.max_output_tokens != wanted.max_output_tokens:
            say("cap", f"the model refuses so high an output cap; going on with {sent.max_output_tokens} where it must")
