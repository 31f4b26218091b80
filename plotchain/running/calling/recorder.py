"""Buys one reply and puts it on disk before anything else happens to it."""

import os
import tempfile
import threading
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain.models.providers.base import Provider
from plotchain.models.providers.python_processes import FunctionProcesses
from plotchain.models.reply import Reply
from plotchain.running.calling.budget import Budget
from plotchain.running.calling.caller import Caller
from plotchain.running.calling.claims import Claims
from plotchain.running.calling.control import Control
from plotchain.running.cassettes import Recording
from plotchain.running.plan import Plan
from plotchain.running.request import Request


class Recorder:
    """Safe to use from many threads. With `own_processes`, a user's function gets a process for each of them."""

    def __init__(self, plan: Plan, control: Control, *, own_processes: bool) -> None:
        self.caller = Caller(
            control,
            Budget(control, plan.prices, plan.options.max_cost),
            lambda text: plan.redactor.text(text),
            rpm=plan.options.rpm,
            max_wait_s=plan.options.max_wait_s,
            timeout_s=plan.options.timeout_s,
            has_replies=plan.recording.has_replies(),
        )
        self._plan = plan
        self._control = control
        self._claims = Claims(control, plan.recording.folder)
        self._rescue = Path(tempfile.gettempdir(), f"plotchain-rescued-{os.urandom(4).hex()}")
        self._sources: dict[str, str] = {}
        self._connecting = threading.Lock()
        self._processes = FunctionProcesses(plan.model) if own_processes and plan.model.provider == "python" else None
        self._provider: Provider | None = None

    def record(self, request: Request) -> tuple[Reply, bool]:
        """The reply, and whether this run paid for it. Raises CallFailed, RunStopped or PlotChainError."""
        plan, provider = self._plan, self.connect()
        with self._claims.holding(plan.recording.path(request)):
            try:
                plan.recording.check_continues(plan.header)
            except PlotChainError as error:
                raise self.caller.give_up_run(error) from None
            if reply := plan.recording.load(request):
                return reply, False
            call = plan.call_for(request, self._control.notify_once)
            return self.caller.ask(provider, call, lambda reply: self._keep(request, self._stamped(reply))), True

    def close(self) -> None:
        self._claims.close()
        if self._processes:
            self._processes.close()

    def connect(self) -> Provider:
        """A failure stops the run. Raises CallFailed or RunStopped."""
        with self._connecting:
            self._control.pause()
            if self._provider is None:
                try:
                    self._provider = self._processes or self._plan.connect()
                    self._sources = self._plan.sources
                except Exception as error:
                    raise self.caller.give_up_run(error) from None
            return self._provider

    def _stamped(self, reply: Reply) -> Reply:
        redactor = self._plan.redactor
        return replace(
            reply,
            text=redactor.text(reply.text),
            sent=redactor.settings(reply.sent),
            model_version=redactor.settings(reply.model_version),
            finish_reason=redactor.settings(reply.finish_reason),
            recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def _keep(self, request: Request, reply: Reply) -> Reply:
        plan = self._plan
        try:
            return plan.recording.store(plan.header, request, reply, self._sources)
        except (OSError, PlotChainError) as error:
            failure = self.caller.give_up_run(f"cannot record: {error}. Replies in flight go to {self._rescue}")
        try:
            Recording(self._rescue, plan.model, plan.options.take, plan.options.probe).store(
                plan.header, request, reply
            )
        except OSError:
            self._control.notify(f"no disk takes the reply to {request.item.id}, so here it is: {reply.text}")
        raise failure
