"""Gets each item its replies: from a built-in model, from a cassette, or by a call."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Self

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable
from plotchain.dataset.item import Item
from plotchain.models.providers.base import CallFailed
from plotchain.models.reply import Reply
from plotchain.reporting.schema import Source
from plotchain.running.calling.control import Control, Notify, RunStopped, StopCause
from plotchain.running.calling.interrupts import gentle_interrupts
from plotchain.running.plan import Plan
from plotchain.running.request import Request
from plotchain.running.schedule import Schedule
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


Outcome = Answered | Unanswered


@dataclass(frozen=True)
class CallLog:
    """What happened on the way to the replies."""

    stop: RunStopped | None = None
    retries: int = 0
    failed_attempts_usd: float = 0.0


class Replies:
    """A context manager. Outside its block, or where the plan may not call, it cannot reach the network."""

    def __init__(self, plan: Plan, notify: Notify, *, concurrency: int = 1, own_processes: bool = False) -> None:
        self._plan = plan
        self._control = Control(notify)
        self._concurrency = concurrency
        self._own_processes = own_processes
        self._recorder: Recorder | None = None
        self._arrived: dict[tuple[str, int], Outcome] = {}
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        if self._plan.may_call:
            from plotchain.running.calling.recorder import Recorder

            self._recorder = Recorder(self._plan, self._control, own_processes=self._own_processes)
            self._cleanup.callback(self._recorder.close)
            self._cleanup.enter_context(gentle_interrupts(self._control))
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type:
            self._control.stop(None, StopCause.NO_MORE_WANTED)
        self._cleanup.close()

    @property
    def log(self) -> CallLog:
        if self._recorder is None:
            return CallLog()
        caller = self._recorder.caller
        return CallLog(self._control.stopped, caller.retries.count, caller.budget.failed_attempts_usd)

    @property
    def was_interrupted(self) -> bool:
        stop = self._control.stopped
        return stop is not None and stop.cause is StopCause.INTERRUPTED

    def as_ready(self, items: Sequence[Item], wanted: Callable[[], bool] | None = None) -> Iterator[Item]:
        """The items, in the order in which to pass them to `of`. Once `wanted` is false, only those begun follow."""
        for notice in self._plan.notices(items):
            self._control.notify(notice)
        rejections = self._recorder.caller.rejections if self._recorder else None

        def go_on() -> bool:
            if wanted and not wanted():
                self._control.stop(None, StopCause.NO_MORE_WANTED)
                return False
            return True

        paced = go_on if wanted else None
        if self._concurrency == 1:
            # The call is left to `of`, so that a user's function runs in the caller's thread, inside its test.
            yield from Schedule(items, paced, rejections).in_turn()
        else:
            if self._recorder and self._plan.unrecorded(items):
                # An SDK goes through the environment as it starts, which is not safe while tests are running.
                with suppress(CallFailed, RunStopped):
                    self._recorder.connect()
            lacking = dict.fromkeys((item.id for item in items), self._plan.options.repeats)
            schedule = Schedule(self._plan.requests(items), paced, rejections)
            for request, outcome in schedule.in_threads(self._obtain, self._concurrency):
                self._arrived[request.item.id, request.repeat] = outcome
                lacking[request.item.id] -= 1
                if not lacking[request.item.id]:
                    yield request.item
        if rejections:
            rejections.note_end()

    def of(self, item: Item) -> list[Outcome]:
        """One outcome for each repeat."""
        return [
            self._arrived.pop(key) if (key := (item.id, request.repeat)) in self._arrived else self._obtain(request)
            for request in self._plan.requests_of(item)
        ]

    def _obtain(self, request: Request) -> Outcome:
        try:
            return self._find(request)
        except RunStopped:
            return Unanswered("missing", NOT_ASKED)
        except (CallFailed, PlotChainError) as failure:
            return Unanswered("error", printable(failure))
        except Exception as error:
            return Unanswered("error", printable(self._plan.redactor.text(f"crashed: {type(error).__name__}: {error}")))

    def _find(self, request: Request) -> Outcome:
        plan = self._plan
        if plan.answers is not None:
            text = plan.answers.get(request.item.id)
            return (
                Unanswered("missing", "not on the answer sheet") if text is None else Answered(Reply(text), "computed")
            )
        if plan.model.built_in:
            started, call = time.monotonic(), plan.call_for(request, self._control.notify_once)
            text = built_in.answer(plan.model.name, request.item, call.image, call.prompt)
            return Answered(Reply(text, latency_s=time.monotonic() - started), "computed")
        if reply := plan.recording.load(request):
            return Answered(reply, "replayed")
        if self._recorder is None:
            return Unanswered("missing", printable(f"no cassette: {plan.recording.explain_miss(request)}"))
        reply, paid = self._recorder.record(request)
        return Answered(reply, "live" if paid else "replayed")
