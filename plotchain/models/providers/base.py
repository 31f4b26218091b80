"""What every provider takes and gives."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from plotchain.dataset.prompt import answer_schema
from plotchain.models.messages import Message, Question, Tool, ToolResults, Turn
from plotchain.models.reply import Reply
from plotchain.models.settings import DEFAULT_MAX_TURNS, Settings

# Changes to a request that a model asked for by rejecting it.
Adjustment = Literal["no_temperature", "max_completion_tokens", "lower_cap", "smaller_picture"]


@dataclass(frozen=True)
class Connection:
    endpoint: str | None
    api_key: str | None = field(repr=False)
    timeout_s: float


@dataclass(frozen=True)
class Call:
    """One request: a question, and whatever followed it. An empty `image` means that none is sent."""

    image: bytes
    prompt: str
    fields: tuple[str, ...]
    settings: Settings
    use_max_completion_tokens: bool = False
    system: str | None = None
    tools: tuple[Tool, ...] = ()
    schema: dict[str, Any] | None = None  # of the reply, if not every field is a number
    later_messages: tuple[Turn | ToolResults, ...] = ()
    turns_left: int = DEFAULT_MAX_TURNS - 1  # after this one

    @property
    def may_call_tools(self) -> bool:
        return bool(self.tools) and self.turns_left > 0

    @property
    def forbids_tools(self) -> bool:
        """The last turn still declares the tools, since the turns before it refer to them."""
        return bool(self.tools) and self.turns_left == 0

    @property
    def answer_schema(self) -> dict[str, Any]:
        return self.schema or answer_schema(self.fields)

    @property
    def messages(self) -> tuple[Message, ...]:
        return (Question(self.image, self.prompt), *self.later_messages)


class Provider(Protocol):
    def ask(self, call: Call) -> Reply:
        """Makes one attempt, with no retry. Safe to use from many threads. Raises CallFailed.

        The reply is a `Turn` only if `call` has tools, and the model calls or tries to call one.
        """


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
