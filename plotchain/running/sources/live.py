"""Replies from a recording, and by a call where it has none."""

from collections import Counter
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, printable, quoted
from plotchain._util.writing import check_writable
from plotchain.dataset.appearance import what_changes
from plotchain.dataset.prompt import answer_schema
from plotchain.models.failures import Fatal
from plotchain.models.providers import connect
from plotchain.models.providers.base import Call, Connection, Provider
from plotchain.models.providers.python_function import PythonFunction
from plotchain.models.providers.python_processes import FunctionProcesses
from plotchain.models.redaction import note_secrets, redact
from plotchain.reporting.summaries import OtherSpending
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.caller import Caller
from plotchain.running.calling.claims import Claims
from plotchain.running.calling.control import Control, StopCause
from plotchain.running.calling.interrupts import gentle_interrupts
from plotchain.running.calling.recorder import Recorder
from plotchain.running.cassettes import Cassette, Price
from plotchain.running.experiment import Experiment
from plotchain.running.options import RECORDED_SETTINGS, RunOptions
from plotchain.running.request import Request
from plotchain.running.schedule import Schedule
from plotchain.running.sources.base import Consumer, Origin, Outcome, outcome_of
from plotchain.running.sources.replay import Replay
from plotchain.running.unfinished import sources_of_unfinished

if TYPE_CHECKING:
    from plotchain.running.tools.conversation import Conversation
    from plotchain.running.tools.toolbox import Toolbox

_OR_REPLAY = "pass --replay to use this recording"


class Live(Replay):
    """All the calls of a run share one budget, one caller and one connection."""

    may_call = True

    def __init__(self, options: RunOptions, experiment: Experiment) -> None:
        super().__init__(options, experiment)
        self._sources: dict[str, str] = {}
        self._recorder: Recorder | None = None
        self._provider: Provider | None = None
        self._conversations: list[Conversation] = []
        note_secrets(self.endpoint, options.asking.api_key_env)

    @cached_property
    def endpoint(self) -> str | None:
        return self.options.model.endpoint(self.options.asking.endpoint)

    @cached_property
    def price(self) -> Price | None:
        """A recording that was made with `--price` goes on at that price."""
        priced = [(one.reply.recorded_at or "", one.price) for one in self.recording.cassettes() if one.price]
        return self.options.calling.price or (max(priced)[1] if priced else None)

    @cached_property
    def _toolbox(self) -> "Toolbox | None":
        if not self.options.tooling.tools:
            return None
        from plotchain.running.tools.toolbox import Toolbox

        return Toolbox(self.options)

    def sources_on_record(self) -> list[Mapping[str, str]]:
        return [*super().sources_on_record(), *sources_of_unfinished(self.recording)]

    def check(self, requests: Sequence[Request]) -> None:
        calls = self._unrecorded(requests)
        if self.header.imported_from and not calls:
            self.check_header([name for name in RECORDED_SETTINGS if name in self.options.given], _OR_REPLAY)
        else:
            self.check_header(self.applied_settings, _OR_REPLAY)
        self.check_code()
        if not calls:
            return
        for mixture in self.mixtures():
            raise PlotChainError(printable(f"{self.recording.folder}: {mixture['message']}"))
        self._check_budget_can_be_kept()
        _ = self._toolbox  # A tool that cannot be used shows now.
        if not self.options.calling.dry_run:
            self._check_can_call(calls[0])

    def _check_budget_can_be_kept(self) -> None:
        model = self.options.model
        if self.options.calling.max_cost is None or model.is_named_by_user:
            return
        if self.prices(self.price).price(1, 1) is None:
            raise PlotChainError(
                f"--max-cost cannot be kept: the price of {quoted(model.label)} is unknown; pass --price"
            )

    def _check_can_call(self, first: Request) -> None:
        self.options.model.api_key(self.options.asking.api_key_env)
        check_writable(self.recording.folder, "cassettes")
        self.experiment.try_on(first)
        if self.options.model.service is None:
            try:
                self._connect()
            except Fatal as error:
                raise PlotChainError(printable(redact(str(error)))) from None
        self._sources = self.user_code.digests_for_new_replies()

    def notices(self, requests: Sequence[Request]) -> list[str]:
        calls = self._unrecorded(requests)
        if not calls:
            return super().notices(requests)
        changes = Counter(self.recording.changed_since_recorded(call) for call in calls if not call.repeat)
        return [
            *super().notices(requests),
            *(f"{counted(n, 'item')} will be paid for again: {change}" for change, n in changes.items() if change),
            *(caveat["message"] for caveat in self.origin().caveats),
            *self.options.model.cautions(self.settings),
        ]

    def estimate(self, requests: Sequence[Request]) -> list[str]:
        from plotchain.running.estimate import Estimate

        calls = self._unrecorded(requests)
        what = "repeats" if self.options.asking.repeats > 1 else "items"
        recorded = f"{len(requests) - len(calls):,} of {len(requests):,} {what} are recorded"
        estimate = Estimate(self.recording, self.experiment, self.prices(self.price), self.settings)
        if self.options.tooling.tools:
            lines = estimate.of_conversations(calls, self.options.tooling.max_turns)
            return [f"dry run: {counted(len(calls), 'conversation')} to hold; {recorded}", *lines]
        return [f"dry run: {counted(len(calls), 'call')} to make; {recorded}", *estimate.of_calls(calls)]

    def origin(self) -> Origin:
        if self._recorder is None:
            return super().origin()
        caller = self._recorder.caller
        prices = self.prices(self.price)
        spending = OtherSpending(
            failed_attempts_usd=caller.budget.failed_attempts_usd,
            unpriced_attempts=caller.budget.unpriced_attempts,
            unpriced_at_worst_usd=caller.budget.unpriced_at_worst_usd,
            unfinished_usd=prices.total(turn for one in self._conversations for turn in one.turns),
            resumed_usd=prices.total(turn for one in self._conversations for turn in one.earlier_turns) or 0.0,
        )
        rescued = self._recorder.rescued
        return replace(super().origin(), rescued=rescued, retries=caller.retries.count, other_spending=spending)

    def outcomes(
        self, requests: Sequence[Request], control: Control, consumer: Consumer
    ) -> Generator[tuple[Request, Outcome]]:
        if not self._unrecorded(requests):
            yield from super().outcomes(requests, control, consumer)
            return
        recorder = self._recorder = self._recorder or self._new_recorder(control, consumer.concurrency)
        rejections = recorder.caller.rejections
        calling = self.options.calling
        turns = self.options.tooling.max_turns if self._toolbox else 1
        claims = Claims(control, self.recording.folder, patience_s=turns * (calling.call_timeout + calling.max_wait))
        schedule = Schedule(requests, control, consumer.wants_more, rejections)
        with gentle_interrupts(control, calling.call_timeout), closing(claims):
            try:
                # Before any thread starts: an SDK goes through the environment, which pytest changes around each test.
                provider = self._provider = self._provider or self._provider_for(consumer)
            except Exception as error:
                control.stop(printable(redact(str(error))), StopCause.CANNOT_RUN)
                return
            obtain = partial(outcome_of, partial(self._find_or_buy, provider, recorder, claims, control))
            ahead = consumer.concurrency if self._may_work_ahead else 0
            yield from schedule.results(obtain, consumer.concurrency, ahead)
        rejections.note_end()

    @property
    def _may_work_ahead(self) -> bool:
        """Whether each call in flight gets a successor, whose picture or zoom is ready when the call ends.

        A function would need a process for each, and a budget would be spread over more unfinished conversations.
        """
        return self.options.model.service is not None and self.options.calling.max_cost is None

    def close(self) -> None:
        if isinstance(self._provider, FunctionProcesses):
            self._provider.close()
        self._provider = None

    def _find_or_buy(
        self, provider: Provider, recorder: Recorder, claims: Claims, control: Control, request: Request
    ) -> Outcome:
        if cassette := self.recording.load(request):
            return self.answered(cassette, "replayed")
        control.pause()
        with claims.holding(self.recording.path(request)):
            try:
                self.check_header(self.applied_settings, _OR_REPLAY)  # Another run may have begun the recording.
            except PlotChainError as error:
                raise control.stop(str(error), StopCause.CANNOT_RUN) from None
            if cassette := self.recording.load(request):
                return self.answered(cassette, "replayed")
            cassette = self._buy(provider, recorder, request, self._call_for(request, control))
        return self.answered(cassette, "live")

    def _buy(self, provider: Provider, recorder: Recorder, request: Request, call: Call) -> Cassette:
        if self._toolbox is None:
            return recorder.buy(provider, call, request)
        from plotchain.running.tools.conversation import Conversation

        conversation = Conversation(self._toolbox, recorder, request)
        self._conversations.append(conversation)
        return conversation.finish(provider, call)

    def _call_for(self, request: Request, control: Control) -> Call:
        stored = request.read_image()
        if stored and (change := what_changes(stored)):
            control.notify_once(change, f"pictures are sent as you see them, as with {request.item.id}: {change}")
        image = self.experiment.image(request)
        prompt = self.experiment.prompt(request)
        schema = answer_schema(request.item.asked)
        return Call(image, prompt, request.item.fields, self.settings, system=self.experiment.system, schema=schema)

    def _unrecorded(self, requests: Sequence[Request]) -> list[Request]:
        return [request for request in requests if not self.recording.has(request)]

    def _provider_for(self, consumer: Consumer) -> Provider:
        if consumer.own_processes and self.options.model.service is None:
            return FunctionProcesses(self.options.model)
        return self._connect()

    def _connect(self) -> Provider:
        options = self.options
        if options.function:
            return PythonFunction(options.model, None, options.function)
        key = options.model.api_key(options.asking.api_key_env)
        connection = Connection(self.endpoint, key, options.calling.call_timeout)
        return connect(options.model, connection, with_tools=bool(options.tooling.tools))

    def _new_recorder(self, control: Control, calls_at_once: int) -> Recorder:
        calling = self.options.calling
        caller = Caller(
            control,
            Budget(control, self.prices(self.price), calling.max_cost),
            redact,
            rpm=calling.rpm,
            max_wait_s=calling.max_wait,
            timeout_s=calling.call_timeout,
            has_replies=self.recording.has_replies(),
            cap_is_explicit="max_output_tokens" in self.options.given,
        )
        return Recorder(self.recording, self.header, caller, control, self._sources, self.price, calls_at_once)
