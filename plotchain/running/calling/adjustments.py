"""Changes to a request that a model asks for by rejecting it.

A change is tried on the rejected call alone. Later calls get it only once it has proved to be the whole run's need.
"""

import threading
from dataclasses import replace
from typing import TYPE_CHECKING

from plotchain.models.failures import NeedsAdjustment
from plotchain.models.messages import Turn
from plotchain.models.providers.base import Call
from plotchain.models.reply import Reply
from plotchain.models.settings import DEFAULT_OUTPUT_CAP, cap_in
from plotchain.running.calling.caps import CapSearch, KnownCaps
from plotchain.running.calling.control import Control

if TYPE_CHECKING:
    from plotchain.models.shrinking import SmallerPicture


class AdjustedCall:
    """One call, as it changes from attempt to attempt. `cut_off` is the last reply that a guessed cap cut off."""

    def __init__(self, asked: Call, caps: CapSearch, *, may_lower_cap: bool) -> None:
        self.asked = asked
        self.caps = caps
        self.temperature = asked.settings.temperature
        self.use_max_completion_tokens = asked.use_max_completion_tokens
        self.picture: SmallerPicture | None = None
        self.cut_off: Reply | None = None
        self._may_lower_cap = may_lower_cap

    @property
    def attempt(self) -> Call:
        return replace(
            self.asked,
            image=self.picture.image if self.picture else self.asked.image,
            settings=replace(self.asked.settings, temperature=self.temperature, max_output_tokens=self.caps.cap),
            use_max_completion_tokens=self.use_max_completion_tokens,
        )

    def adjust(self, rejection: NeedsAdjustment) -> bool:
        """Makes the change that a rejection asks for. Returns False if there is none left to make."""
        match rejection.adjustment:
            case "no_temperature" if self.temperature is not None:
                self.temperature = None
                return True
            case "max_completion_tokens" if not self.use_max_completion_tokens:
                self.use_max_completion_tokens = True
                return True
            case "lower_cap" if self._may_lower_cap:
                return self.caps.note_rejection(rejection.limit)
            case "smaller_picture":
                from plotchain.models.shrinking import smaller_picture

                self.picture = smaller_picture(self.asked.image, self.picture, rejection.limit)
                return self.picture is not None
        return False

    def is_cut_off_by_guess(self, reply: Reply) -> bool:
        # Some servers report a normal end at the cap.
        reached_cap = reply.ending == "complete" and (reply.output_tokens or 0) >= self.caps.cap
        return self.caps.is_guess and (reply.ending == "truncated" or reached_cap)

    def raise_cap(self, cut_off: Reply) -> None:
        self.cut_off = cut_off
        self.caps.note_cut_off()

    def noted_in(self, reply: Reply) -> Reply:
        """Adds to the reply's record the one change that the request's fields do not show."""
        if self.picture is None:
            return reply
        if isinstance(reply, Turn):
            reply = replace(reply, picture_sent=self.picture.image)
        return replace(reply, sent=reply.sent | {"picture_shrunk_to": list(self.picture.size)})


class Adjustments:
    """What the run has learnt about the requests that its model takes."""

    def __init__(self, control: Control, *, cap_is_explicit: bool) -> None:
        self._control = control
        self._cap_is_explicit = cap_is_explicit
        self._lock = threading.Lock()
        self._temperature_works: bool | None = None
        self._use_max_completion_tokens = False
        self._caps = KnownCaps()

    def applied_to(self, call: Call) -> AdjustedCall:
        """Starts a call with what the run has learnt so far. A cap that the user chose is never lowered."""
        cap = call.settings.max_output_tokens
        chosen = self._cap_is_explicit or cap != DEFAULT_OUTPUT_CAP or cap_in(call.settings.extra) is not None
        adjusted = AdjustedCall(call, CapSearch(self._caps, cap), may_lower_cap=not chosen)
        with self._lock:
            adjusted.use_max_completion_tokens |= self._use_max_completion_tokens
            if self._temperature_works is False:
                adjusted.temperature = None
        return adjusted

    def note_success(self, call: AdjustedCall) -> None:
        wanted = call.asked.settings
        cap = call.caps.cap
        self._caps.note_taken(cap, answered=True)
        with self._lock:
            self._temperature_works = self._temperature_works or call.temperature == wanted.temperature
            self._use_max_completion_tokens |= call.use_max_completion_tokens
        say = self._control.notify_once
        if call.temperature != wanted.temperature:
            say("temperature", f"the model refuses temperature {wanted.temperature:g}; going on without it")
        if call.use_max_completion_tokens:
            say("max_tokens", "the model refuses max_tokens; sending max_completion_tokens instead")
        if cap != wanted.max_output_tokens:
            say("cap", f"the model refuses so high an output cap; going on with {cap} where it must")
        if call.picture:
            width, height = call.picture.size
            say("picture", f"the server rejects large pictures; sending them smaller, the first at {width}x{height}")
