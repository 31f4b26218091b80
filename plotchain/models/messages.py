"""A conversation with a model, in no vendor's format. Each provider converts these to and from its own."""

from dataclasses import dataclass, fields
from typing import Any

from plotchain.models.reply import Reply


@dataclass(frozen=True)
class Question:
    """The message that opens a conversation. An empty `image` means that none is sent."""

    image: bytes
    text: str


@dataclass(frozen=True)
class Tool:
    """A function that the model may call. `parameters` is a JSON schema."""

    name: str
    description: str
    parameters: dict[str, Any]


@dataclass(frozen=True)
class ToolCall:
    """A model's request to run a tool. `arguments` is meant to be JSON, but a model may have botched it."""

    id: str | None
    name: str
    arguments: str


@dataclass(frozen=True, slots=True)
class Turn(Reply):
    """A reply with the tools that it calls.

    `vendor_items` is the turn in the vendor's own format. It goes back unchanged, since it holds signed reasoning.
    `picture_sent` is the question's picture, where that cannot be made again from the item.
    """

    tool_calls: tuple[ToolCall, ...] = ()
    vendor_items: tuple[dict[str, Any], ...] = ()
    picture_sent: bytes | None = None

    @classmethod
    def of(cls, reply: Reply) -> "Turn":
        return cls(**_members_of(reply))

    def as_reply(self) -> Reply:
        """Returns the part that is recorded when the conversation ends with this turn."""
        return Reply(**_members_of(self))


def _members_of(reply: Reply) -> dict[str, Any]:
    return {field.name: getattr(reply, field.name) for field in fields(Reply)}


@dataclass(frozen=True)
class ToolResult:
    """What a tool returned: text, or the bytes of a picture. `caption` says what a picture shows."""

    call: ToolCall
    content: str | bytes
    is_error: bool = False
    caption: str = ""


@dataclass(frozen=True)
class ToolResults:
    """The results of all the calls of one turn, which the vendors want together. `note` is text to follow them."""

    results: tuple[ToolResult, ...]
    note: str = ""


Message = Question | Turn | ToolResults
