"""A run as its options define it: the items, their recording, and what is sent for each."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cached_property

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted, printable
from plotchain.dataset.appearance import as_seen, what_changes
from plotchain.dataset.item import Item
from plotchain.dataset.loading import load_dataset
from plotchain.models.cost import PriceList
from plotchain.models.providers import connect
from plotchain.models.providers.base import Call, Connection, Provider
from plotchain.models.providers.python_function import PythonFunction, load_function
from plotchain.models.redaction import Redactor
from plotchain.reporting.schema import Caveat
from plotchain.running import caveats
from plotchain.running.answer_sheet import read_answers
from plotchain.running.cassettes import Cassette, Header, Recording
from plotchain.running.options import RunOptions
from plotchain.running.request import Request, build_requests
from plotchain.running.selection import select
from plotchain.running.sources import function_digest, module_digests


class Plan:
    def __init__(self, options: RunOptions, *, verify: bool = True) -> None:
        self.options = options
        self.model = options.model
        self.dataset = load_dataset(options.dataset, verify=verify)
        self.recording = Recording(options.cassettes, self.model, options.take, options.probe)
        self._requests = {request.item.id: request for request in build_requests(self.dataset, options.probe)}
        self.askable = [request.item for request in self._requests.values()]
        self.items = select(self.dataset, self.askable, options)
        self.answers = read_answers(options.answers, self.dataset) if options.answers else None
        self.is_recorded = not (self.model.built_in or options.answers)
        self.may_call = self.is_recorded and not options.replay

    def requests_of(self, item: Item) -> list[Request]:
        first = self._requests[item.id]
        return [first, *(replace(first, repeat=repeat) for repeat in range(1, self.options.repeats))]

    def requests(self, items: Iterable[Item]) -> list[Request]:
        return [request for item in items for request in self.requests_of(item)]

    def unrecorded(self, items: Iterable[Item]) -> list[Request]:
        return [request for request in self.requests(items) if not self.recording.has(request)] if self.may_call else []

    @cached_property
    def endpoint(self) -> str | None:
        return self.model.endpoint(self.options.endpoint)

    @property
    def redactor(self) -> Redactor:
        """Made anew each time, since a user's code may load a key at any moment."""
        return Redactor(self.endpoint if self.may_call else None, self.options.key_variable)

    @cached_property
    def header(self) -> Header:
        endpoint = self.redactor.url(self.endpoint) if self.endpoint else None
        settings = self.redactor.settings(asdict(self.options.settings) | self.options.experiment.settings)
        return Header(self.model.provider, self.model.name, endpoint, settings)

    @cached_property
    def origin(self) -> Header | None:
        """Where the replies come from: what the recording says, or else what this run would record."""
        return (self.recording.header() or (self.header if self.may_call else None)) if self.is_recorded else None

    @cached_property
    def prices(self) -> PriceList:
        return PriceList(self.model, self.origin.endpoint if self.origin else None, self.options.price)

    @cached_property
    def sources(self) -> dict[str, str]:
        """Digests of the user's code behind a new reply: the module that was named, and the one that defines it."""
        function = self.options.function
        targets = [self.options.experiment.preprocess, self.model.name if self.model.provider == "python" else None]
        modules = set()
        for target in filter(None, targets[:1] if function else targets):
            modules |= {target.partition(":")[0], getattr(load_function(target), "__module__", None) or ""}
        return module_digests(sorted(filter(None, modules))) | (function_digest(function) if function else {})

    def connect(self) -> Provider:
        if self.options.function:
            return PythonFunction(self.model, None, self.options.function)
        key = self.model.api_key(self.options.key_variable)
        return connect(self.model, Connection(self.endpoint, key, self.options.timeout_s))

    def call_for(self, request: Request, notify_once: Callable[[str, str], None]) -> Call:
        image, experiment = request.read_image(), self.options.experiment
        if image and (change := what_changes(image)):
            notify_once(change, f"pictures are sent as you see them, as with {request.item.id}: {change}")
            image = as_seen(image)
        try:
            image = experiment.image(image)
        except PlotChainError as error:
            raise PlotChainError(printable(self.redactor.text(str(error)))) from None
        prompt = experiment.prompt(request.prompt)
        return Call(image, prompt, request.item.fields, self.options.settings, system=experiment.system)

    def notices(self, items: Sequence[Item]) -> list[str]:
        """What to say before the first call."""
        if not (calls := self.unrecorded(items)):
            return []
        changes = Counter(filter(None, (self.recording.changed_since_recorded(r) for r in calls if not r.repeat)))
        return [
            *(f"{counted(count, 'item')} will be paid for again: {change}" for change, count in changes.items()),
            *(caveat["message"] for caveat in self.caveats(items)),
            *self.model.cautions(self.options.settings),
        ]

    def caveats(self, items: Sequence[Item]) -> list[Caveat]:
        if self.origin is None or self.origin.imported_from:
            return []
        cassettes: list[Cassette] = []
        for request in self.requests(items):
            with suppress(PlotChainError):  # A damaged one is its own item's error.
                cassettes += filter(None, [self.recording.cassette(request)])
        passed = function_digest(self.options.function) if self.options.function else {}
        changed = caveats.changed_sources(cassettes, passed, waived=self.options.allow_changed_function)
        return caveats.mixed_settings(self.origin, cassettes) + changed
