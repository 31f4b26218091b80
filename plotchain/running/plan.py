"""A run as its options define it: the items, their recording, and what must hold before the first call."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted, suggestion
from plotchain._util.writing import check_writable
from plotchain.dataset.loading import load_dataset
from plotchain.models.cost import PriceList
from plotchain.models.providers import connect
from plotchain.models.providers.base import Connection, Fatal
from plotchain.models.redaction import Redactor
from plotchain.models.settings import Settings
from plotchain.running.cassettes import Header, Recording
from plotchain.running.options import RunOptions
from plotchain.running.request import Request, build_requests


class Run:
    def __init__(self, options: RunOptions, *, verify: bool = True) -> None:
        self.options = options
        self.model = options.model
        self.dataset = load_dataset(options.dataset, verify=verify)
        self.recording = Recording(options.cassettes, self.model.label, options.take, options.probe)
        self.all_requests = build_requests(self.dataset, options.probe)
        self.requests = self._select()

    @property
    def may_call(self) -> bool:
        """Whether the run can spend anything."""
        return not (self.options.replay or self.model.built_in)

    @cached_property
    def endpoint(self) -> str | None:
        return self.model.endpoint(self.options.endpoint)

    @cached_property
    def redactor(self) -> Redactor:
        return Redactor(self.endpoint, self.options.key_variable)

    @cached_property
    def header(self) -> Header:
        endpoint = self.redactor.url(self.endpoint) if self.endpoint else None
        settings = self.redactor.settings(asdict(self.options.settings))
        return Header(self.model.provider, self.model.name, endpoint, settings)

    @cached_property
    def prices(self) -> PriceList:
        return PriceList(self.model, self.origin.endpoint if self.origin else None)

    @cached_property
    def origin(self) -> Header | None:
        """Where the replies come from: what the recording says, or else what this run would record."""
        return self.recording.header() or (self.header if self.may_call else None)

    def unrecorded(self, requests: Sequence[Request]) -> list[Request]:
        return [request for request in requests if not self.recording.has(request)] if self.may_call else []

    def check_ready(self) -> None:
        """Raises for whatever would otherwise show only after money was spent."""
        if self.model.built_in:
            self.model.endpoint(self.options.endpoint)
            return
        recorded = self.origin  # Under --replay too, so that a damaged header is named first.
        if not self.may_call:
            return
        calls = self.unrecorded(self.requests)
        if not (recorded and recorded.imported_from):
            self.recording.check_continues(self.header)
        elif calls or self.options.settings != Settings() or self.endpoint != self.model.default_endpoint:
            raise PlotChainError(
                printable(
                    f"{self.recording.folder} was imported, so its settings are unknown and it cannot be continued. "
                    "Pass --take=NAME for a new recording, or --replay to use this one"
                )
            )
        if calls:
            self._check_can_call()

    def _check_can_call(self) -> None:
        if self.options.max_cost is not None and self.prices.price(1, 1) is None:
            raise PlotChainError(f"--max-cost cannot be kept: the price of {quoted(self.model.label)} is unknown")
        if not self.options.dry_run:
            self.model.api_key(self.options.key_variable)
            check_writable(self.recording.folder, "cassettes")
            if self.model.provider == "python":
                self._check_function()

    def _check_function(self) -> None:
        try:
            connect(self.model, Connection(None, None, self.options.timeout_s))
        except Fatal as error:
            raise PlotChainError(printable(self.redactor.text(str(error)))) from None

    def _select(self) -> list[Request]:
        families = _chosen("--family", self.options.families, {item.family for item in self.dataset})
        difficulties = _chosen("--difficulty", self.options.difficulties, {item.difficulty for item in self.dataset})
        matching = [r for r in self.all_requests if r.item.family in families and r.item.difficulty in difficulties]
        part, parts = self.options.shard
        if selected := matching[part - 1 :: parts]:
            return selected
        raise PlotChainError("the selection matches no item" if self.all_requests else "no item has checkpoints")


def _chosen(option: str, written: Sequence[str], known: set[str]) -> set[str]:
    chosen = set()
    for value in written:
        # A user's own family may have a comma in its name.
        for name in [value] if value in known else filter(None, map(str.strip, value.split(","))):
            if name not in known:
                raise PlotChainError(f"unknown {option} {quoted(name)}; {suggestion(name, known)}")
            chosen.add(name)
    return chosen or known
