"""What every provider takes and gives."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from plotchain.dataset.prompt import answer_schema
from plotchain.models.messages import Message, Question, Tool, ToolResults, Turn
from plotchain.models.reply import Reply
from plotchain.models.settings import DEFAULT_MAX_TURNS, Settings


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
