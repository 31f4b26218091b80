"""Gets each item its reply: from a built-in model, from a cassette, or by a call."""

import time
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.models.providers.base import CallFailed
from plotchain.models.reply import Reply
from plotchain.reporting.schema import Source
from plotchain.running.plan import Run
from plotchain.running.request import Request
from plotchain.running.stop import RunStopped
from plotchain.suites import built_in

if TYPE_CHECKING:
    from plotchain.running.calling.recorder import Recorder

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
                return Answered(self._computed(request), "computed")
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

    def _computed(self, request: Request) -> Reply:
        started = time.monotonic()
        text = built_in.answer(self._run.model.name, request.item, request.read_image(), request.prompt)
        return Reply(text, latency_s=time.monotonic() - started)
