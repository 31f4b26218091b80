"""Buys one reply and puts it on disk before anything else happens to it."""

import getpass
import os
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.installation import usable_cores
from plotchain._util.text import safe_name, sha256
from plotchain.models.providers import connect
from plotchain.models.providers.base import Call, Connection, Provider
from plotchain.models.reply import Reply
from plotchain.running.calling.board import Board
from plotchain.running.calling.retry import Retrier
from plotchain.running.calling.throttle import Budget
from plotchain.running.cassettes import Recording
from plotchain.running.plan import Run
from plotchain.running.request import Request


class Recorder:
    """Safe to use from many threads."""

    def __init__(self, run: Run, board: Board, notify: Callable[[str], None]) -> None:
        options = run.options
        self._run = run
        self._board = board
        self._notify = notify
        self._retrier = Retrier(run, board, notify)
        self._budget = Budget(board, run.prices, options.max_cost, options.timeout_s + options.max_wait_s)
        self._connecting = threading.Lock()
        self._provider: Provider | None = None

    def record(self, request: Request) -> tuple[Reply, bool]:
        """The reply, and whether this run paid for it. Raises CallFailed, RunStopped or PlotChainError."""
        provider = self._connect()
        call = Call(request.read_image(), request.prompt, request.item.fields, self._run.options.settings)
        with self._claimed(request):
            try:
                self._run.recording.check_continues(self._run.header)
            except PlotChainError as error:
                raise self._retrier.give_up_run(str(error)) from None
            if reply := self._run.recording.load(request):
                return reply, False
            with self._budget.reserved():
                reply = self._stamped(self._retrier.ask(provider, call))
                kept = self._keep(request, reply)
                self._budget.charge(reply)
        self._retrier.note_success()
        return kept, True

    def _connect(self) -> Provider:
        with self._connecting:
            self._board.pause()
            if self._provider is None:
                # More workers than cores would all load their SDK slowly. In turns, the first can call meanwhile.
                cores = [self._board.folder / f"core-{number}.lock" for number in range(usable_cores())]
                with self._board.holding_one_of(cores):
                    self._provider = self._new_provider()
            return self._provider

    def _new_provider(self) -> Provider:
        run, options = self._run, self._run.options
        try:
            key = run.model.api_key(options.key_variable)
            return connect(run.model, Connection(run.endpoint, key, options.timeout_s))
        except Exception as error:
            raise self._retrier.give_up_run(str(error)) from None

    @contextmanager
    def _claimed(self, request: Request) -> Iterator[None]:
        """Makes a second run on this machine wait for the reply, rather than buy it too."""
        cassette = self._run.recording.path(request)
        path = _lock_folder() / sha256(os.path.realpath(cassette))[:32]
        with self._board.holding_one_of([path]):
            yield
        if cassette.exists():  # From now on the cassette itself keeps others from calling.
            with suppress(OSError):
                path.unlink()

    def _stamped(self, reply: Reply) -> Reply:
        redactor = self._run.redactor
        return replace(
            reply,
            text=redactor.text(reply.text),
            sent=redactor.settings(reply.sent),
            model_version=redactor.settings(reply.model_version),
            finish_reason=redactor.settings(reply.finish_reason),
            recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
        )

    def _keep(self, request: Request, reply: Reply) -> Reply:
        run = self._run
        try:
            return run.recording.store(run.header, request, reply)
        except (OSError, PlotChainError) as error:
            rescue = Path(tempfile.gettempdir(), f"{self._board.folder.name}-rescued")
            failure = self._retrier.give_up_run(f"cannot record: {error}. Replies in flight go to {rescue}")
        try:
            Recording(rescue, run.model.label, run.options.take, run.options.probe).store(run.header, request, reply)
        except OSError:
            self._notify(f"no disk takes the reply to {request.item.id}, so here it is: {reply.text}")
        raise failure


def _lock_folder() -> Path:
    user = str(os.getuid()) if hasattr(os, "getuid") else safe_name(getpass.getuser())
    return Path(tempfile.gettempdir(), f"plotchain-locks-{user}")
