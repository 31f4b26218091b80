"""Recordings on disk: one folder per model and take, one file per reply."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object, to_number
from plotchain._util.text import safe_name, sha256
from plotchain._util.writing import write_once
from plotchain.models.endings import judged_again
from plotchain.models.names import DEFAULT_TAKE, Model
from plotchain.models.reply import Reply
from plotchain.running.request import Request

FORMAT = 2
# A file gets this number unless it holds what a reader of this format would get wrong.
_FIRST_FORMAT = 1
_KEYS_OF_FORMAT_2 = ("cost_usd", "turns")
HEADER = "recording.json"
# A longer reply is read again when it is needed, so that a large recording is never in memory whole.
_CHARACTERS_HELD = 600

Price = tuple[float, float]


@dataclass(frozen=True)
class RecordingHeader:
    """How a recording was made. It has no date or host name, so that every shard writes the same bytes."""

    provider: str
    model: str
    endpoint: str | None
    settings: dict[str, Any]
    imported_from: str | None = None
    setting_files: dict[str, str] = field(default_factory=dict)

    @property
    def settings_sha256(self) -> str:
        chosen = {key: value for key, value in self.settings.items() if value is not None}
        return sha256(json.dumps(chosen, sort_keys=True))[:16]

    @property
    def model_sha256(self) -> str:
        return sha256(json.dumps([self.provider, self.model, self.endpoint]))[:16]


class Cassette(NamedTuple):
    """A reply, with digests of what made it. Earlier releases stored fewer of them."""

    item: str
    prompt_sha256: str
    image_sha256: str | None
    reply: Reply
    settings_sha256: str | None = None
    model_sha256: str | None = None
    sources: Mapping[str, str] = {}
    price: Price | None = None  # as `--price` gave it

    @classmethod
    def of(cls, request: Request, reply: Reply, header: RecordingHeader, **origin: Any) -> "Cassette":
        digests = header.settings_sha256, header.model_sha256
        return cls(request.item.id, request.prompt_sha256, request.image_sha256, reply, *digests, **origin)

    def answers(self, request: Request) -> bool:
        return self.prompt_sha256 == request.prompt_sha256 and self.image_sha256 == request.image_sha256


class Recording:
    def __init__(self, cassettes: Path, model: Model, take: str = DEFAULT_TAKE, probe: str | None = None) -> None:
        self.folder = cassettes / safe_name(model.label) / (safe_name(take) + (f"+{probe}" if probe else ""))
        self._provider = model.provider

    def path(self, request: Request) -> Path:
        return self.folder / _file_name(request)

    def header(self) -> RecordingHeader | None:
        path = self.folder / HEADER
        if not os.path.lexists(path):
            return None
        stored = read_object(path, FORMAT)
        texts = [stored.get(key) for key in ("provider", "model", "endpoint", "imported_from")]
        tables: list[Any] = [stored.get("settings"), stored.get("setting_files", {})]
        if not all(isinstance(text, str | None) for text in texts) or not all(type(table) is dict for table in tables):
            raise PlotChainError(f"{path}: is damaged; restore it")
        provider, model, endpoint, imported_from = texts
        settings, setting_files = tables
        return RecordingHeader(str(provider), str(model), endpoint, settings, imported_from, setting_files)

    def has_replies(self) -> bool:
        return any(self._reply_files())

    def cassettes(self) -> list[Cassette]:
        """All that can be read, to see what made them. Long replies are cut."""
        return list(self._held.values())

    def has(self, request: Request) -> bool:
        """A damaged cassette counts: it was paid for, and may be restored."""
        try:
            return self.load(request) is not None
        except PlotChainError:
            return True

    def load(self, request: Request) -> Cassette | None:
        """None also for a server's trouble that was recorded as a reply."""
        name = _file_name(request)
        cassette = self._held.get(name)
        if cassette is None or len(cassette.reply.text) >= _CHARACTERS_HELD:
            if not os.path.lexists(self.folder / name):
                return None
            cassette = _read_cassette(self.folder / name)
            self._held[name] = _shortened(cassette)
        if not cassette.answers(request):
            raise _damage(f"{self.folder / name}: its digests are not those of its name")
        reply = judged_again(cassette.reply, self._provider, request.item.fields)
        if reply is None:
            return None
        return cassette if reply is cassette.reply else cassette._replace(reply=reply)

    def begin(self, header: RecordingHeader) -> None:
        """Makes the folder and its header, unless they are there."""
        if not (self.folder / HEADER).exists():
            self.folder.mkdir(parents=True, exist_ok=True)
            write_once(self.folder / HEADER, _serialized(asdict(header)))

    def store(self, header: RecordingHeader, request: Request, cassette: Cassette) -> Cassette:
        """Returns the cassette that the recording now holds: an earlier one is never overwritten."""
        self.begin(header)
        path = self.path(request)
        while not write_once(path, _serialized(_as_stored(cassette))):
            if earlier := self.load(request):
                return earlier
            names = (path.with_name(f"{path.name}.outage-{number}") for number in count(1))
            path.rename(next(name for name in names if not name.exists()))
        self._held[path.name] = _shortened(cassette)
        return cassette

    def explain_miss(self, request: Request) -> str:
        if os.path.lexists(self.path(request)):
            return "what was recorded is a server's trouble, not a reply; run without --replay to ask again"
        if change := self.changed_since_recorded(request):
            return change
        if request.repeat:
            return f"repeat {request.repeat + 1} is not recorded in {self.folder}"
        return f"nothing recorded for this item in {self.folder}"

    def changed_since_recorded(self, request: Request) -> str | None:
        """How the item differs from one of the same id that has a reply here."""
        recorded = self._by_item.get(request.item.id, [])
        if not recorded or any(cassette.answers(request) for cassette in recorded):
            return None
        if recorded[0].prompt_sha256 == request.prompt_sha256:
            return "the image differs from the recorded one"
        if recorded[0].image_sha256 == request.image_sha256:
            return "the prompt differs from the recorded one"
        return "the prompt and the image differ from the recorded ones"

    def _reply_files(self) -> Iterator[Path]:
        return self.folder.glob("[0-9a-f]*-*.json")

    @cached_property
    def _held(self) -> dict[str, Cassette]:
        held = {}
        for path in sorted(self._reply_files(), key=str):
            try:
                held[path.name] = _shortened(_read_cassette(path))
            except PlotChainError:
                continue  # It is named when its own item is loaded.
        return held

    @cached_property
    def _by_item(self) -> dict[str, list[Cassette]]:
        found: dict[str, list[Cassette]] = {}
        for cassette in self.cassettes():
            found.setdefault(cassette.item, []).append(cassette)
        return found


def _file_name(request: Request) -> str:
    duplicate = f"-{request.duplicate + 1}" if request.duplicate else ""
    repeat = f"-r{request.repeat + 1}" if request.repeat else ""
    return f"{request.prompt_sha256[:12]}-{(request.image_sha256 or 'none')[:16]}{duplicate}{repeat}.json"


def _shortened(cassette: Cassette) -> Cassette:
    if len(cassette.reply.text) <= _CHARACTERS_HELD:
        return cassette
    return cassette._replace(reply=replace(cassette.reply, text=cassette.reply.text[:_CHARACTERS_HELD]))


def _serialized(content: dict[str, Any]) -> str:
    is_newer = any(key in content for key in _KEYS_OF_FORMAT_2) or "tools" in content.get("settings", {})
    return json.dumps({"format": FORMAT if is_newer else _FIRST_FORMAT, **content}, indent=1) + "\n"


def _as_stored(cassette: Cassette) -> dict[str, Any]:
    return {
        "item": cassette.item,
        "prompt_sha256": cassette.prompt_sha256,
        "image_sha256": cassette.image_sha256,
        **cassette.reply.as_stored(),
        "settings_sha256": cassette.settings_sha256,
        "model_sha256": cassette.model_sha256,
        "sources": cassette.sources,
        "price": cassette.price,
    }


def _read_cassette(path: Path) -> Cassette:
    try:
        stored = read_object(path, FORMAT)
    except PlotChainError as error:
        raise _damage(error) from error
    try:
        return _from_stored(stored)
    except PlotChainError as error:
        raise _damage(f"{path}: {error}") from error


def _from_stored(stored: dict[str, Any]) -> Cassette:
    price = stored.get("price")
    sound = {
        "prompt_sha256": isinstance(stored.get("prompt_sha256"), str),
        "image_sha256": isinstance(stored.get("image_sha256"), str | None),
        "settings_sha256": isinstance(stored.get("settings_sha256"), str | None),
        "model_sha256": isinstance(stored.get("model_sha256"), str | None),
        "sources": isinstance(stored.get("sources", {}), dict),
        "price": price is None or (type(price) is list and len(price) == 2 and list(map(to_number, price)) == price),
    }
    for key, is_right in sound.items():
        if not is_right:
            raise PlotChainError(f'"{key}" is missing or wrong')
    return Cassette(
        item=str(stored.get("item")),
        prompt_sha256=stored["prompt_sha256"],
        image_sha256=stored.get("image_sha256"),
        reply=Reply.from_stored(stored),
        settings_sha256=stored.get("settings_sha256"),
        model_sha256=stored.get("model_sha256"),
        sources=stored.get("sources", {}),
        price=(price[0], price[1]) if price else None,
    )


def _damage(problem: object) -> PlotChainError:
    return PlotChainError(f"damaged cassette {problem}. Restore it, or delete it to ask again")
