"""Makes one call, in as many attempts as it takes."""

from collections.abc import Callable

from plotchain._util.text import clip
from plotchain.models.providers.base import Call, CallFailed, Fatal, NeedsAdjustment, Provider, Rejected, Transient
from plotchain.models.reply import Reply
from plotchain.running.calling.adjustments import Adjustments
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.control import Control, StopCause
from plotchain.running.calling.pace import Pace
from plotchain.running.calling.rejections import Rejections
from plotchain.running.calling.retry import Patience, Retries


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
    ) -> None:
        self._control = control
        self._redact = redact
        self._pace = Pace(control, rpm)
        self._adjustments = Adjustments(control)
        self.budget = budget
        self.retries = Retries(control, self._pace, max_wait_s, timeout_s)
        self.rejections = Rejections(control, has_replies=has_replies)

    def ask(self, provider: Provider, call: Call, keep: Callable[[Reply], Reply]) -> Reply:
        """`keep` gets the reply before anything else does. Raises CallFailed, or RunStopped if no call may be made."""
        patience, attempt = Patience(), self._adjustments.applied_to(call)
        while True:
            with self.budget.reserved():
                turn, started = self._pace.wait_for_turn(), self._control.now()
                try:
                    reply = provider.ask(attempt)
                except CallFailed as error:
                    failure = error
                    if error.billed:
                        self.budget.charge_failure(error.billed)
                else:
                    kept = keep(reply)
                    self._note_reply(reply, call, attempt)
                    return kept
            if isinstance(failure, Transient):
                self.retries.wait_or_give_up(
                    patience, failure, self._shown(failure), turn, self._control.now() - started
                )
            elif isinstance(failure, NeedsAdjustment) and (
                new := self._adjustments.next_attempt(call, attempt, failure)
            ):
                attempt = new
            else:
                raise self._final(failure)

    def give_up_run(self, reason: object) -> CallFailed:
        self._control.stop(self._shown(reason), StopCause.CANNOT_RUN)
        return CallFailed(self._shown(reason))

    def _note_reply(self, reply: Reply, call: Call, attempt: Call) -> None:
        self.budget.charge(reply)
        self._adjustments.note_success(call, attempt)
        for listener in (self._pace, self.retries, self.rejections):
            listener.note_reply()

    def _final(self, failure: CallFailed) -> CallFailed:
        if isinstance(failure, Fatal):
            return self.give_up_run(failure)
        shown = self._shown(failure)
        if isinstance(failure, NeedsAdjustment):
            shown = f"the server rejects a setting ({shown})"
            self.rejections.note(shown, failure.adjustment, of_setting=True)
        elif isinstance(failure, Rejected):
            self.rejections.note(shown, failure.signature, of_setting=False)
        return CallFailed(shown)

    def _shown(self, failure: object) -> str:
        # Clipped only after redaction, or half a key could stay.
        return clip(self._redact(str(failure)), 400)
