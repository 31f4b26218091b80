"""Buys one reply and puts it on disk before anything else happens to it."""

import os
import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

from plotchain._util.errors import PlotChainError
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Provider
from plotchain.models.redaction import redact_reply, redact_settings
from plotchain.models.reply import Reply
from plotchain.reporting.gate.ownership import mixed_versions
from plotchain.running.calling.caller import Caller
from plotchain.running.calling.control import Control, StopCause
from plotchain.running.cassettes import Cassette, Price, Recording, RecordingHeader
from plotchain.running.request import Request
from plotchain.running.unfinished import StoredStep, Unfinished

Kept = TypeVar("Kept")


class Recorder:
    """Safe to use from many threads. `rescued` gets a line for what the recording could not take.

    `sources` and `price` go into each cassette.
    """

    def __init__(
        self,
        recording: Recording,
        header: RecordingHeader,
        caller: Caller,
        control: Control,
        sources: dict[str, str],
        price: Price | None,
        calls_at_once: int,
    ) -> None:
        self.recording = recording
        self.caller = caller
        self.sources = sources
        self.rescued: list[str] = []
        self._header = header
        self._control = control
        self._price = price
        self._places = threading.Semaphore(calls_at_once)
        spare_folder = Path(tempfile.gettempdir(), f"plotchain-rescued-{os.urandom(4).hex()}")
        self._spare = Recording(spare_folder, Model(header.provider, header.model))
        self._versions = {cassette.reply.model_version for cassette in recording.cassettes()}

    def buy(self, provider: Provider, call: Call, request: Request) -> Cassette:
        """Raises CallFailed or RunStopped."""
        return self.ask(provider, call, partial(self.store, request))

    def ask(self, provider: Provider, call: Call, keep: Callable[[Reply], Kept]) -> Kept:
        """Like `buy`, for a reply that `keep` stores."""

        def keep_stamped(reply: Reply) -> Kept:
            kept = keep(_stamped(reply, call))
            self.note_version(reply)
            return kept

        with self._places:
            return self.caller.ask(provider, call, keep_stamped)

    def store(self, request: Request, reply: Reply) -> Cassette:
        cassette = Cassette.of(request, reply, self._header, sources=self.sources, price=self._price)
        stored = self._write(lambda recording: recording.store(self._header, request, cassette), request, reply.text)
        return stored or cassette

    def store_step(self, request: Request, step: StoredStep) -> None:
        def write(recording: Recording) -> None:
            recording.begin(self._header)
            Unfinished(recording, request).store(step)

        self._write(write, request, step.content.get("said", ""))

    def note_version(self, reply: Reply) -> None:
        """Stops the run once two versions of the model have answered."""
        self._versions.add(redact_settings(reply.model_version))
        if mixed_versions(list(self._versions), of_function=self._header.provider == "python"):
            self._control.stop(f"another version of the model has begun to answer: {reply.model_version}")

    def _write(self, write: Callable[[Recording], Kept], request: Request, text: str) -> Kept | None:
        """Writes to the recording, or else to a spare folder, or else shows the text."""
        try:
            return write(self.recording)
        except (OSError, PlotChainError) as error:
            self._control.stop(f"cannot record: {error}", StopCause.CANNOT_RUN)
        try:
            write(self._spare)
        except OSError:
            line = f"no disk takes the reply to {request.item.id}, so here it is: {text}"
        else:
            line = f"the replies in flight are in {self._spare.folder} and belong in {self.recording.folder}"
        if line not in self.rescued:
            self.rescued.append(line)
            self._control.notify(line)  # At once too, in case the run is then killed.
        return None


def _stamped(reply: Reply, call: Call) -> Reply:
    return replace(
        reply,
        text=redact_reply(reply.text, call.prompt, call.fields),
        sent=redact_settings(reply.sent),
        model_version=redact_settings(reply.model_version),
        finish_reason=redact_settings(reply.finish_reason),
        recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
