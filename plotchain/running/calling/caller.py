"""Makes one call, in as many attempts as it takes."""

from collections.abc import Callable
from typing import TypeVar

from plotchain._util.text import clip
from plotchain.models.failures import CallFailed, Fatal, NeedsAdjustment, Rejected, Transient
from plotchain.models.messages import Turn
from plotchain.models.providers.base import Call, Provider
from plotchain.models.reply import Reply
from plotchain.running.calling.adjustments import AdjustedCall, Adjustments
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.control import Control, StopCause
from plotchain.running.calling.pace import Pace
from plotchain.running.calling.rejections import Rejections
from plotchain.running.calling.retry import Patience, Retries

Kept = TypeVar("Kept")


class Caller:
    """Safe to use from many threads."""

    def __init__(
        self,
        control: Control,
        budget: Budget,
        redact: Callable[[str], str],
        *,
        rpm: float | None,
        max_wait_s: float,
        timeout_s: float,
        has_replies: bool,
        cap_is_explicit: bool = False,
    ) -> None:
        self._control = control
        self._redact = redact
        self._pace = Pace(control, rpm)
        self._adjustments = Adjustments(control, cap_is_explicit=cap_is_explicit)
        self.budget = budget
        self.retries = Retries(control, self._pace, max_wait_s, timeout_s)
        self.rejections = Rejections(control, has_replies=has_replies)

    def ask(self, provider: Provider, call: Call, keep: Callable[[Reply], Kept]) -> Kept:
        """Gets a reply, and gives it to `keep` before anything else happens to it.

        Raises CallFailed, or RunStopped if no call may be made.
        """
        patience = Patience()
        adjusted = self._adjustments.applied_to(call)
        cut_off_usd = None
        while not adjusted.caps.was_cut_off_at_limit:
            with self.budget.reserved(adjusted.attempt):
                turn = self._pace.wait_for_turn()
                started = self._control.now()
                try:
                    reply = provider.ask(adjusted.attempt)
                except CallFailed as error:
                    failure = error
                    self.budget.charge_failure(failure)
                else:
                    if not adjusted.is_cut_off_by_guess(reply):
                        return self._accept(reply, adjusted, keep)
                    cut_off_usd = self.budget.charge_failure(CallFailed("cut off", billed=reply))
                    adjusted.raise_cap(reply)
                    continue
            if isinstance(failure, Transient):
                took_s = self._control.now() - started
                self.retries.wait_or_give_up(patience, failure, self._shown(failure), turn, took_s)
            elif not (isinstance(failure, NeedsAdjustment) and adjusted.adjust(failure)):
                raise self._final(failure)
        assert adjusted.cut_off
        kept = self._accept(adjusted.cut_off, adjusted, keep)
        self.budget.refund_failure(cut_off_usd)
        return kept

    def give_up_run(self, reason: object) -> CallFailed:
        self._control.stop(self._shown(reason), StopCause.CANNOT_RUN)
        return CallFailed(self._shown(reason))

    def _accept(self, reply: Reply, call: AdjustedCall, keep: Callable[[Reply], Kept]) -> Kept:
        kept = keep(call.noted_in(reply))
        self.budget.charge(reply)
        self._adjustments.note_success(call)
        self._pace.note_reply()
        self.retries.note_reply()
        # A server that takes every first turn may still reject every second.
        if not (isinstance(reply, Turn) and call.asked.may_call_tools):
            self.rejections.note_reply()
        return kept

    def _final(self, failure: CallFailed) -> CallFailed:
        if isinstance(failure, Fatal):
            return self.give_up_run(failure)
        shown = self._shown(failure)
        if isinstance(failure, NeedsAdjustment):
            of_setting = failure.adjustment != "smaller_picture"
            shown = f"the server rejects {'a setting' if of_setting else 'the picture at any size'} ({shown})"
            self.rejections.note(shown, failure.adjustment, of_setting=of_setting)
        elif isinstance(failure, Rejected):
            self.rejections.note(shown, failure.signature, of_setting=False)
            return Rejected(shown, failure.signature)
        return CallFailed(shown)

    def _shown(self, failure: object) -> str:
        # Clipped only after redaction, or half a key could stay.
        return clip(self._redact(str(failure)), 400)
