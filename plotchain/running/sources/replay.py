"""Replies from a recording, once it is shown to be this model's."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING, Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, printable, quoted
from plotchain.models.cost import PriceList
from plotchain.models.defaults import settings_for
from plotchain.models.redaction import redact_settings, redact_url
from plotchain.models.settings import Settings, cap_in
from plotchain.reporting.gate.ownership import mixed_versions
from plotchain.reporting.schema import Caveat, Source
from plotchain.running.cassettes import HEADER, Cassette, Price, Recording, RecordingHeader
from plotchain.running.experiment import Experiment
from plotchain.running.options import RECORDED_SETTINGS, RunOptions
from plotchain.running.provenance.files import read_fingerprint
from plotchain.running.provenance.settings import differences, mixed_settings
from plotchain.running.request import Request
from plotchain.running.sources.base import Answered, Origin, Outcome, ReplySource, Unanswered

if TYPE_CHECKING:
    from plotchain.running.provenance.code import UserCode


class Replay(ReplySource):
    def __init__(self, options: RunOptions, experiment: Experiment) -> None:
        asking = options.asking
        self.options = options
        self.experiment = experiment
        self.recording = Recording(asking.cassettes.absolute(), options.model, asking.take, asking.probe)
        self.place = self.recording.folder
        self._fingerprint = read_fingerprint(asking.fingerprint, asking.cassettes)
        self._waived: list[Caveat] = []

    def check(self, requests: Sequence[Request]) -> None:
        """A replay needs no settings, but each that it is given must hold."""
        self.check_header([name for name in RECORDED_SETTINGS if name in self.options.given], "leave that option out")
        self.check_code()

    def notices(self, requests: Sequence[Request]) -> list[str]:
        return self._fingerprint.notices

    def find(self, request: Request) -> Outcome:
        if cassette := self.recording.load(request):
            return self.answered(cassette, "replayed")
        return Unanswered("missing", printable(f"no cassette: {self.recording.explain_miss(request)}"))

    def answered(self, cassette: Cassette, source: Source) -> Answered:
        prices = self.prices(self.options.calling.price or cassette.price)
        return Answered(cassette.reply, source, prices.cost_of(cassette.reply))

    def prices(self, override: Price | None) -> PriceList:
        return PriceList(self.options.model, self.header.endpoint, override)

    def origin(self) -> Origin:
        header = self.header
        applied = self.applied_settings
        settings = {name: value for name, value in redact_settings(header.settings).items() if name in applied}
        sent = [cassette.reply.sent for cassette in self.recording.cassettes()]
        if caps := set(filter(None, map(cap_in, sent))):
            settings["max_output_tokens"] = max(caps)  # The server may have allowed less than was asked for.
        caveats = self.mixtures() + self._waived
        if shrunk := sum("picture_shrunk_to" in fields for fields in sent):
            message = (
                f"for {counted(shrunk, 'reply')}, the picture was sent smaller, since the provider refused its size"
            )
            caveats.append({"message": message, "blocks_gate": False})
        caveats += self._unused_tools()
        return Origin(header.endpoint and redact_url(header.endpoint), settings, header.setting_files, caveats)

    def _unused_tools(self) -> list[Caveat]:
        """A server may drop the tools without a word, and the take would then seem to show that they do not help."""
        cassettes = self.recording.cassettes()
        if "tools" not in self.header.settings or not cassettes or any(one.reply.trace for one in cassettes):
            return []
        message = f"the model called no tool in {counted(len(cassettes), 'reply')}; does its server support tools?"
        return [{"message": message, "blocks_gate": False}]

    @cached_property
    def header(self) -> RecordingHeader:
        """What the recording says, or else what this run would record."""
        return self.recording.header() or self.wanted_header

    @cached_property
    def settings(self) -> Settings:
        """What a call would send. A take that began without one of today's defaults goes on without it."""
        recorded = self.recording.header()
        return settings_for(
            self.options.model,
            self.options.sending.settings(),
            recorded.settings if recorded else None,
            temperature_is_explicit="temperature" in self.options.given,
        )

    @cached_property
    def wanted_header(self) -> RecordingHeader:
        model = self.options.model
        settings: dict[str, Any] = asdict(self.settings) if model.service else {}
        settings |= self.experiment.settings | self.options.tool_settings
        if self._fingerprint.digests:
            settings["fingerprint"] = self._fingerprint.digests
        endpoint = self.endpoint and redact_url(self.endpoint)
        return RecordingHeader(
            model.provider, model.name, endpoint, redact_settings(settings), None, self.experiment.files
        )

    @property
    def endpoint(self) -> str | None:
        given = self.options.asking.endpoint
        return self.options.model.endpoint(given) if given else None

    @property
    def applied_settings(self) -> list[str]:
        """Earlier releases wrote a hosted model's settings for a function too, which never got them."""
        if self.options.model.service:
            return list(dict.fromkeys([*RECORDED_SETTINGS, *self.header.settings]))
        return [name for name in RECORDED_SETTINGS if name not in asdict(self.options.sending)]

    def check_header(self, settings: Sequence[str], other_remedy: str) -> None:
        """One recording holds one model, with one endpoint and one set of settings."""
        folder = self.recording.folder
        header = self.recording.header()
        if header is None:
            # The header is written before the first reply, so look again in case another run has just done both.
            if self.recording.has_replies() and self.recording.header() is None:
                raise self.refusal(
                    f"{folder / HEADER}: is missing, so nothing says what made the replies", "restore it"
                )
            return
        if (header.provider, header.model) != (self.options.model.provider, self.options.model.name):
            raise self.refusal(f"{folder} holds the replies of {quoted(header.model)}", "name that model")
        if header.imported_from and settings:
            raise self.refusal(f"{folder} was imported, so its settings are unknown", other_remedy)
        if found := differences(header, self.wanted_header, settings):
            raise self.refusal(f"{folder} was recorded with {'; '.join(found)}", other_remedy)

    def check_code(self) -> None:
        sources = self.sources_on_record()
        if not any(sources):
            return
        changed, stale = self.user_code.changes_since(sources)
        if not stale:
            return
        problem = f"the source of {', '.join(changed)} has changed since {counted(stale, 'reply')} came"
        if not self.options.asking.allow_changed_function:
            raise self.refusal(problem, "pass --allow-changed-function if the change cannot alter an answer")
        self._waived = [{"message": problem, "blocks_gate": False}]

    def sources_on_record(self) -> list[Mapping[str, str]]:
        return [cassette.sources for cassette in self.recording.cassettes()]

    @cached_property
    def user_code(self) -> "UserCode":
        from plotchain.running.provenance.code import UserCode

        return UserCode(
            self.options.code_targets, self.options.function, self._fingerprint.files, self.options.tool_functions
        )

    def mixtures(self) -> list[Caveat]:
        if self.header.imported_from:
            return []
        cassettes = self.recording.cassettes()
        versions = (cassette.reply.model_version for cassette in cassettes)
        of_function = self.options.model.service is None
        return mixed_settings(self.header, cassettes) + mixed_versions(versions, of_function=of_function)

    def refusal(self, problem: str, other_remedy: str) -> PlotChainError:
        return PlotChainError(printable(f"{problem}. To ask the model, {self.new_take()}; or else {other_remedy}"))

    def new_take(self) -> str:
        asking = self.options.asking
        takes = (f"take-{number}" for number in count(2))
        recordings = ((take, Recording(asking.cassettes, self.options.model, take, asking.probe)) for take in takes)
        unused = next(take for take, recording in recordings if not os.path.lexists(recording.folder))
        return f"run again with --take={unused}{' and without --replay' if self.options.judging.replay else ''}"
