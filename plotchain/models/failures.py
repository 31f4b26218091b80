"""The ways in which a call can fail to bring a reply."""

from typing import Literal

from plotchain.models.reply import Reply

# Changes to a request that a model asked for by rejecting it.
Adjustment = Literal["no_temperature", "max_completion_tokens", "lower_cap", "smaller_picture"]


class CallFailed(Exception):
    """No reply came. Never recorded and never scored.

    `billed` holds the token counts, if the attempt reported any. `may_be_billed` says that a model may have done work
    that was not reported, as after a timeout.
    """

    def __init__(self, message: str, *, billed: Reply | None = None, may_be_billed: bool = False) -> None:
        super().__init__(message)
        self.billed = billed
        self.may_be_billed = may_be_billed


class Transient(CallFailed):
    """The same request may work later."""

    def __init__(
        self,
        message: str,
        delay_hint_s: float | None = None,
        *,
        billed: Reply | None = None,
        may_be_billed: bool = False,
    ) -> None:
        super().__init__(message, billed=billed, may_be_billed=may_be_billed)
        self.delay_hint_s = delay_hint_s


class RateLimited(Transient):
    """The server is up, and asks for fewer calls."""


class Fatal(CallFailed):
    """No request of this run can work."""


class Rejected(CallFailed):
    """This request will never work, but others may. Failures that are alike have the same `signature`."""

    def __init__(self, message: str, signature: str = "", *, billed: Reply | None = None) -> None:
        super().__init__(message, billed=billed)
        self.signature = signature


class NeedsAdjustment(CallFailed):
    """The request may work if it is changed. `limit` is the output cap or the picture's side that the server names."""

    def __init__(self, message: str, adjustment: Adjustment, limit: int | None = None) -> None:
        super().__init__(message)
        self.adjustment = adjustment
        self.limit = limit
