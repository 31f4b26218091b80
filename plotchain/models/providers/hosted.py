"""What the SDK providers share: one way from a response to a reply or a failure."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any
from urllib.parse import urlsplit

from plotchain._util.text import quoted
from plotchain.models.endings import is_answer, offers_tools, outcome_of
from plotchain.models.failures import CallFailed, Fatal, Transient
from plotchain.models.messages import Turn
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Connection
from plotchain.models.providers.bodies import joined_body
from plotchain.models.providers.errors.complaint import has_error, read_complaint
from plotchain.models.providers.errors.meaning import failure_for, says_try_later
from plotchain.models.providers.transport import Received, Transport
from plotchain.models.providers.vendor_headers import headers_to_withhold
from plotchain.models.reply import Reply
from plotchain.models.settings import merged

# A gateway gave up waiting, while the model behind it may have gone on.
_GATEWAY_TIMEOUTS = (504, 524)
# Azure's filter reports its own outage in the place of a verdict.
_FILTER_OUTAGE = '"content_filter_error"'
_FILTER_VERDICT = re.compile(r'"filtered":\s*true')


class HostedProvider(ABC):
    """The SDK builds, signs and sends the request. The response is taken from under it, as it came.

    That way an SDK that cannot parse a paid reply does not lose it, and all providers' errors look alike.
    """

    default_image_detail: str | None = None

    def __init__(self, model: Model, connection: Connection) -> None:
        url = urlsplit(connection.endpoint or "")
        self.model = model
        self.base_url = url._replace(path=url.path.rstrip("/"), query="", fragment="").geturl()
        self.http = Transport(connection, headers_to_withhold(model, connection))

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
        try:
            return self._ask(call)
        except CallFailed as failure:
            if self.http.proxy:
                failure.args = (f"through {self.http.proxy}: {failure}",)
            raise

    def _ask(self, call: Call) -> Reply:
        options = merged(merged({}, self.options(call)), call.settings.extra)
        received = self.http.exchange(lambda: self.send(call, options))
        body = joined_body(received.text)
        sent = merged(options, {"image_detail": call.settings.image_detail or self.default_image_detail})
        turn = replace(self.decode(body), sent=sent, latency_s=received.latency_s)
        try:
            reply = _judged(_as_text(turn, call.fields), received, body, call)
            if reply.ending != "complete":
                return reply
            if call.tools:
                return turn if _wants_a_tool(turn, call) else reply
            if turn.tool_calls:
                _check_needs_no_tool(turn, call.fields)
            return reply
        except CallFailed as failure:
            _note_bill(failure, turn, received, body)
            raise


def _as_text(turn: Turn, fields: tuple[str, ...]) -> Reply:
    """Adds the tool calls to the text, since some gateways turn the answer's schema into a tool."""
    answers = [call.arguments for call in turn.tool_calls if is_answer(call.arguments, fields)]
    calls = answers or [f"{call.name}({call.arguments})" for call in turn.tool_calls]
    return replace(turn.as_reply(), text="\n".join(filter(str.strip, [turn.text, *calls])) or turn.text)


def _wants_a_tool(turn: Turn, call: Call) -> bool:
    """A call of an undeclared tool that holds the answer is the answer."""
    declared = {tool.name for tool in call.tools}
    if any(one.name not in declared and is_answer(one.arguments, call.fields) for one in turn.tool_calls):
        return False
    return bool(turn.tool_calls) or (turn.finish_reason or "").lower() == "malformed_function_call"


def _check_needs_no_tool(turn: Turn, fields: tuple[str, ...]) -> None:
    """Raises if the model took up an offer of tools instead of answering, which is no fault of the model."""
    if offers_tools(turn) and not any(is_answer(call.arguments, fields) for call in turn.tool_calls):
        name = quoted(turn.tool_calls[0].name)
        raise Fatal(f"the model asks for the tool {name}, which PlotChain cannot run; take the tools out of --extra")


def _note_bill(failure: CallFailed, turn: Turn, received: Received, body: Any) -> None:
    succeeded = 200 <= received.status < 300
    model_ran = succeeded and bool(turn.text.strip() or (turn.finish_reason and not has_error(body)))
    if turn.input_tokens or turn.output_tokens or (model_ran and turn.output_tokens is None):
        failure.billed = replace(turn.as_reply(), text="")
    # Counts in a response that broke off are only those so far.
    broke_off = received.broken or (turn.text.strip() and not turn.finish_reason and turn.output_tokens != 0)
    failure.may_be_billed = bool(succeeded and broke_off) or received.status in _GATEWAY_TIMEOUTS


def _judged(reply: Reply, received: Received, body: Any, call: Call) -> Reply:
    """Returns the reply with its true ending. Raises CallFailed if the response holds none."""
    looks_fine = 200 <= received.status < 300 and not has_error(body)
    cut_short = received.broken and not reply.finish_reason
    outcome = outcome_of(replace(reply, finish_reason="error") if cut_short else reply, call.fields)
    if outcome == "account closed":
        raise Fatal(f"the account is limited or disabled (finish reason {reply.finish_reason})")
    model_spoke = reply.ending == "refused" or outcome == "truncated" or (outcome == "complete" and reply.text.strip())
    if not model_spoke and _filter_was_down(received):
        raise Transient("the server's content filter is down (content_filter_error)")
    if outcome != "outage" and (
        looks_fine or (outcome == "refused" and not says_try_later(received.status, received.headers))
    ):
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
    return replace(
        reply,
        text=complaint.said,
        ending="refused",
        finish_reason="moderation",
        # A blocked prompt that reports no usage is not billed.
        input_tokens=reply.input_tokens or 0,
        output_tokens=reply.output_tokens or 0,
    )


def _filter_was_down(received: Received) -> bool:
    return _FILTER_OUTAGE in received.text and not _FILTER_VERDICT.search(received.text)


def _describe(reply: Reply) -> str:
    facts = f"finish reason {reply.finish_reason or 'missing'}, output tokens {reply.output_tokens or 0}"
    return f"no answer, and no sign that a model finished ({facts}) {' '.join(reply.text[:8000].split())}".rstrip()
