"""The turns from a question to its reply. Each is on disk before the next is asked for."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial

from plotchain._util.text import counted, sha256
from plotchain.dataset.appearance import upright_size
from plotchain.models.failures import Rejected
from plotchain.models.messages import ToolResult, ToolResults, Turn
from plotchain.models.providers.base import Call, Provider
from plotchain.models.redaction import redact_reply, redactor
from plotchain.models.reply import Reply
from plotchain.models.trace import steps_from
from plotchain.running.calling.recorder import Recorder
from plotchain.running.cassettes import Cassette
from plotchain.running.request import Request
from plotchain.running.tools.toolbox import Toolbox, Workbench
from plotchain.running.unfinished import Unfinished, result_step, turn_step

_LAST_TURN = "You cannot call any more tools. Give your answer now, in the form that was asked for."
_MALFORMED = "Your call of a tool was malformed, and was not run."
_NOT_RUN = "not run: no turn was left"


class Conversation:
    """It is only ever appended to, since a model's signatures bind all that came before them.

    `turns` are those that have no cassette yet. `earlier_turns` are the ones that another run paid for.
    """

    def __init__(self, toolbox: Toolbox, recorder: Recorder, request: Request) -> None:
        self.turns: list[Reply] = []
        self.earlier_turns: list[Reply] = []
        self._toolbox = toolbox
        self._recorder = recorder
        self._request = request
        self._stored = Unfinished(recorder.recording, request)
        self._steps: list[dict[str, object]] = []
        self._is_as_signed = True

    def finish(self, provider: Provider, question: Call) -> Cassette:
        """Goes on from the last stored turn. Raises CallFailed or RunStopped."""
        try:
            cassette = self._converse(provider, question)
        except Rejected as rejection:
            if self._is_as_signed:
                raise self._with_remedy(rejection) from None
            # The history could not be rebuilt to the byte, as after an upgrade of Pillow, and the server minds.
            self._stored.remove()
            self.turns = []
            self.earlier_turns = []
            self._steps = []
            self._is_as_signed = True
            return self.finish(provider, question)
        self.turns = []
        return cassette

    def _converse(self, provider: Provider, question: Call) -> Cassette:
        tools = self._toolbox.declarations(question.image)
        call = replace(question, tools=tools, turns_left=self._toolbox.max_turns - 1)
        workbench = None
        while True:
            turn = self._stored_turn(call) or self._recorder.ask(provider, call, partial(self._keep, call))
            if isinstance(turn, Cassette):
                return turn
            if workbench is None:
                call = replace(call, image=turn.picture_sent or call.image)
                was_shrunk = "picture_shrunk_to" in turn.sent
                workbench = Workbench(self._toolbox, self._request.item, call, was_shrunk=was_shrunk)
            results = self._results_of(turn, workbench, next_is_last=call.turns_left == 1)
            call = replace(call, later_messages=(*call.later_messages, turn, results), turns_left=call.turns_left - 1)

    def _stored_turn(self, call: Call) -> Turn | None:
        stored = self._stored.turn(len(self.turns) + 1) if call.may_call_tools else None
        if stored is None:
            return None
        turn, history_sha256 = stored
        self._is_as_signed = history_sha256 == _history_sha256(call, turn)
        self._recorder.note_version(turn)
        self.turns.append(turn)
        self.earlier_turns.append(turn)
        return turn

    def _keep(self, call: Call, reply: Reply) -> Turn | Cassette:
        self._is_as_signed = True
        if not (isinstance(reply, Turn) and call.may_call_tools):
            return self._keep_last(reply)
        if self._toolbox.is_preprocessed and not self.turns:
            # The user's function need not make the same picture twice.
            reply = replace(reply, picture_sent=reply.picture_sent or call.image)
        self.turns.append(reply)
        sources = self._recorder.sources if self._toolbox.is_preprocessed else {}
        without_keys = partial(redact_reply, prompt=call.prompt, fields=())
        step = turn_step(len(self.turns), reply, _history_sha256(call, reply), sources, without_keys)
        self._recorder.store_step(self._request, step)
        return reply

    def _keep_last(self, reply: Reply) -> Cassette:
        redact = redactor()
        if isinstance(reply, Turn):
            self._steps += [_step_of(ToolResult(call, _NOT_RUN, is_error=True)) for call in reply.tool_calls]
            # Without their arguments, which could pass for an answer.
            calls = "\n".join(f"{redact(call.name)}(...)" for call in reply.tool_calls)
            reply = replace(reply.as_reply(), text=reply.text if reply.text.strip() else calls)
        whole = replace(reply.after(self.turns), trace=steps_from(self._steps, redact))
        cassette = self._recorder.store(self._request, whole)
        if self._recorder.recording.has(self._request):
            self._stored.remove()
        return cassette

    def _results_of(self, turn: Turn, workbench: Workbench, *, next_is_last: bool) -> ToolResults:
        results = tuple(
            workbench.result_of(call, partial(self._remembered, position))
            for position, call in enumerate(turn.tool_calls)
        )
        self._steps += map(_step_of, results)
        notes = []
        if not results:
            self._steps.append({"error": _MALFORMED})
            notes.append(_MALFORMED)
        if next_is_last:
            notes.append(_LAST_TURN)
        return ToolResults(results, " ".join(notes))

    def _remembered(self, position: int, run_tool: Callable[[], str | bytes]) -> str | bytes:
        number = len(self.turns)
        result = self._stored.result(number, position)
        if result is None:
            result = run_tool()
            self._recorder.store_step(self._request, result_step(number, position, result, self._recorder.sources))
        return result

    def _with_remedy(self, rejection: Rejected) -> Rejected:
        if not self.turns:
            return rejection
        kept = f"the next run goes on after {counted(len(self.turns), 'turn')}, unless you delete {self._stored.folder}"
        return Rejected(f"{rejection}; {kept}")


def _step_of(result: ToolResult) -> dict[str, object]:
    shown = result.content
    if isinstance(shown, bytes):
        width, height = upright_size(shown)
        shown = f"a picture of {width}x{height}"
    return {
        "tool": result.call.name,
        "arguments": result.call.arguments,
        "error" if result.is_error else "result": shown,
    }


def _history_sha256(call: Call, turn: Turn) -> str:
    """A digest of all that the turn's signatures may bind."""
    parts: list[object] = [sha256(turn.picture_sent or call.image), call.prompt, list(map(asdict, call.tools))]
    for message in (*call.later_messages, turn):
        if isinstance(message, Turn):
            parts.append(message.vendor_items)
        else:
            parts += [message.note, *([sha256(result.content), result.caption] for result in message.results)]
    return sha256(json.dumps(parts))[:16]
