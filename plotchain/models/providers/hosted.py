"""What the SDK providers share: one way from a response to a reply or a failure."""

from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from plotchain.models.endings import outcome_of
from plotchain.models.messages import Turn
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, CallFailed, Connection, Fatal
from plotchain.models.providers.bodies import joined_body
from plotchain.models.providers.errors.complaint import has_error, read_complaint
from plotchain.models.providers.errors.meaning import failure_for
from plotchain.models.providers.transport import Received, Transport
from plotchain.models.reply import Reply
from plotchain.models.settings import merged


class HostedProvider(ABC):
    """The SDK builds, signs and sends the request. The response is taken from under it, as it came.

    That way an SDK that cannot parse a paid reply does not lose it, and all providers' errors look alike.
    """

    default_image_detail: str | None = None

    def __init__(self, model: Model, connection: Connection) -> None:
        url = urlsplit(connection.endpoint or "")
        self.model = model
        self.base_url = url._replace(path=url.path.rstrip("/"), query="", fragment="").geturl()
        self.http = Transport(connection.timeout_s, url.query)

    @abstractmethod
    def options(self, call: Call) -> dict[str, Any]:
        """Returns the fields of the request body besides the model, the messages and the tools."""

    @abstractmethod
    def send(self, call: Call, options: dict[str, Any]) -> None:
        """Encodes the call's messages and tools, and has the SDK send them."""

    @abstractmethod
    def decode(self, body: Any) -> Turn:
        """Reads whatever the body holds, which may be nothing. The ending is only what its structure shows."""

    def ask(self, call: Call) -> Reply:
        options = merged(merged({}, self.options(call)), call.settings.extra)
        received = self.http.exchange(lambda: self.send(call, options))
        body = joined_body(received.text)
        sent = merged(options, {"image_detail": call.settings.image_detail or self.default_image_detail})
        turn = replace(self.decode(body), sent=sent, latency_s=received.latency_s)
        try:
            reply = _judged(_as_text(turn), received, body, call)
        except CallFailed as failure:
            if turn.input_tokens or turn.output_tokens:
                failure.billed = replace(turn.as_reply(), text="")
            raise
        if call.tools and turn.tool_calls and reply.ending == "complete":
            return turn
        return reply


def _as_text(turn: Turn) -> Reply:
    """Adds the arguments of tool calls to the text, since some gateways turn the answer's schema into a tool."""
    pieces = [turn.text, *(call.arguments for call in turn.tool_calls)]
    return replace(turn.as_reply(), text="\n".join(filter(str.strip, pieces)) or turn.text)


def _judged(reply: Reply, received: Received, body: Any, call: Call) -> Reply:
    looks_fine = 200 <= received.status < 300 and not has_error(body)
    cut_short = received.broken and not reply.finish_reason
    outcome = outcome_of(replace(reply, finish_reason="error") if cut_short else reply, call.fields)
    if outcome == "account closed":
        raise Fatal(f"the account is limited or disabled (finish reason {reply.finish_reason})")
    if outcome != "outage" and (looks_fine or outcome == "refused"):
        return replace(reply, ending=outcome)
    if looks_fine and received.broken:
        raise received.broken
    prompts = f"{call.system or ''}\n{call.prompt}"
    complaint = read_complaint(body, received.text, received.headers, prompts)
    if looks_fine and body is None:
        complaint = replace(complaint, said=f"not JSON (is the endpoint right?): {complaint.said}")
    elif not complaint.said:
        complaint = replace(complaint, said=_describe(reply) if looks_fine else " ".join(received.text[:8000].split()))
    if failure := failure_for(received.status, received.headers, complaint, call):
        raise failure
    # A blocked prompt that reports no usage is not billed.
    counts = reply.input_tokens or 0, reply.output_tokens or 0
    return replace(
        reply,
        text=complaint.said,
        ending="refused",
        finish_reason="moderation",
        input_tokens=counts[0],
        output_tokens=counts[1],
    )


def _describe(reply: Reply) -> str:
    facts = f"finish reason {reply.finish_reason or 'missing'}, output tokens {reply.output_tokens or 0}"
    return f"no answer, and no sign that a model finished ({facts}) {' '.join(reply.text[:8000].split())}".rstrip()
