"""Gets each item its reply: from a built-in model, from a cassette, or by a call."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from plotchain.errors import PlotChainError
from plotchain.providers import connect
from plotchain.providers.base import Call, CallFailed, Connection, Provider
from plotchain.reply import Reply
from plotchain.report_format import Source
from plotchain.request import Request
from plotchain.run import Run
from plotchain.stop import RunStopped
from plotchain.text import printable

if TYPE_CHECKING:
    from plotchain.live.recorder import Recorder

NOT_ASKED = "not asked: the run ended early"


@dataclass(frozen=True, slots=True)
class Answered:
    reply: Reply
    source: Source


@dataclass(frozen=True, slots=True)
class Unanswered:
    """In no rate: nothing is known about the model."""

    status: Literal["error", "missing"]
    problem: str


class Runner:
    """Without a recorder it cannot reach the network."""

    def __init__(self, run: Run, recorder: "Recorder | None") -> None:
        self._run = run
        self._recorder = recorder

    def obtain(self, request: Request) -> Answered | Unanswered:
        try:
            if self._run.model.built_in:
                call = Call(request.read_image(), request.prompt, request.item.fields, self._run.options.settings)
                return Answered(self._built_in.ask(call), "computed")
            if reply := self._run.recording.load(request):
                return Answered(reply, "replayed")
            if self._recorder is None:
                return Unanswered("missing", printable(f"no cassette: {self._run.recording.explain_miss(request)}"))
            reply, paid = self._recorder.record(request)
            return Answered(reply, "live" if paid else "replayed")
        except RunStopped:
            return Unanswered("missing", NOT_ASKED)
        except (CallFailed, PlotChainError) as failure:
            return Unanswered("error", printable(failure))

    @cached_property
    def _built_in(self) -> Provider:
        return connect(self._run.model, Connection(None, None, self._run.options.timeout_s))
