"""Buys one reply and puts it on disk before anything else happens to it."""

import os
import tempfile
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain.models.names import Model
from plotchain.models.providers.base import Call, Provider
from plotchain.models.redaction import redact_reply, redact_settings
from plotchain.models.reply import Reply
from plotchain.reporting.gate.ownership import mixed_versions
from plotchain.running.calling.caller import Caller
from plotchain.running.calling.control import Control, StopCause
from plotchain.running.cassettes import Cassette, Header, Recording
from plotchain.running.request import Request


class Recorder:
    """Safe to use from many threads. `rescued` gets a line for what the recording could not take."""

    def __init__(
        self, recording: Recording, header: Header, caller: Caller, control: Control, rescued: list[str]
    ) -> None:
        self._recording = recording
        self._header = header
        self._caller = caller
        self._control = control
        self._rescued = rescued
        self._spare_folder = Path(tempfile.gettempdir(), f"plotchain-rescued-{os.urandom(4).hex()}")
        self._versions = {cassette.reply.model_version for cassette in recording.cassettes()}

    def buy(self, provider: Provider, call: Call, request: Request, **origin: Any) -> Cassette:
        """`origin` has the cassette's `sources` and `price`. Raises CallFailed or RunStopped."""
        kept: list[Cassette] = []

        def keep(reply: Reply) -> Reply:
            kept.append(self._store(request, Cassette.of(request, _stamped(reply, call), self._header, **origin)))
            self._stop_at_another_version(reply)
            return kept[0].reply

        self._caller.ask(provider, call, keep)
        return kept[0]

    def _store(self, request: Request, cassette: Cassette) -> Cassette:
        try:
            return self._recording.store(self._header, request, cassette)
        except (OSError, PlotChainError) as error:
            self._control.stop(f"cannot record: {error}", StopCause.CANNOT_RUN)
        self._rescue(request, cassette)
        return cassette

    def _rescue(self, request: Request, cassette: Cassette) -> None:
        spare = Recording(self._spare_folder, Model(self._header.provider, self._header.model))
        try:
            spare.store(self._header, request, cassette)
        except OSError:
            line = f"no disk takes the reply to {request.item.id}, so here it is: {cassette.reply.text}"
        else:
            line = f"the replies in flight are in {spare.folder} and belong in {self._recording.folder}"
        if line not in self._rescued:
            self._rescued.append(line)
            self._control.notify(line)  # At once too, in case the run is then killed.

    def _stop_at_another_version(self, reply: Reply) -> None:
        self._versions.add(redact_settings(reply.model_version))
        if mixed_versions(list(self._versions), of_function=self._header.provider == "python"):
            self._control.stop(f"another version of the model has begun to answer: {reply.model_version}")


def _stamped(reply: Reply, call: Call) -> Reply:
    return replace(
        reply,
        text=redact_reply(reply.text, call.prompt, call.fields),
        sent=redact_settings(reply.sent),
        model_version=redact_settings(reply.model_version),
        finish_reason=redact_settings(reply.finish_reason),
        recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
