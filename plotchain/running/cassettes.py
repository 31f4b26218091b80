"""Recordings on disk: one folder per model and take, one file per reply."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.text import clip, printable, safe_name, sha256
from plotchain._util.writing import write_once
from plotchain.models.endings import judged_again
from plotchain.models.names import DEFAULT_TAKE, Model
from plotchain.models.reply import Reply
from plotchain.running.request import Request

FORMAT = 1
HEADER = "recording.json"


@dataclass(frozen=True)
class Header:
    """How a recording was made. It has no date or host name, so that every shard writes the same bytes."""

    provider: str
    model: str
    endpoint: str | None
    settings: dict[str, Any]
    imported_from: str | None = None

    @property
    def settings_sha256(self) -> str:
        chosen = {key: value for key, value in self.settings.items() if value is not None}
        return sha256(json.dumps(chosen, sort_keys=True))[:16]

    def differences(self, wanted: "Header") -> list[str]:
        mine, theirs = ({"endpoint": header.endpoint, **header.settings} for header in (self, wanted))
        return [
            f"{key} {clip(json.dumps(mine.get(key)), 140)}, not {clip(json.dumps(theirs.get(key)), 140)}"
            for key in theirs | mine
            if mine.get(key) != theirs.get(key)
        ]


@dataclass(frozen=True, slots=True)
class Cassette:
    """A reply, with digests of the settings and of the user's code that made it. The first release stored neither."""

    reply: Reply
    settings_sha256: str | None = None
    sources: dict[str, str] = field(default_factory=dict)


class Recording:
    def __init__(self, cassettes: Path, model: Model, take: str = DEFAULT_TAKE, probe: str | None = None) -> None:
        self.folder = cassettes / safe_name(model.label) / (safe_name(take) + (f"+{probe}" if probe else ""))
        self._provider = model.provider
        self._loaded: dict[str, Cassette] = {}

    def path(self, request: Request) -> Path:
        return self.folder / _file_name(request)

    def has(self, request: Request) -> bool:
        """A damaged cassette counts: it was paid for, and may be restored."""
        try:
            return self.cassette(request) is not None
        except PlotChainError:
            return True

    def has_replies(self) -> bool:
        return any(self._reply_files())

    def header(self) -> Header | None:
        path = self.folder / HEADER
        if not os.path.lexists(path):
            return None
        stored = read_object(path, FORMAT)
        texts = [stored.get(key) for key in ("provider", "model", "endpoint", "imported_from")]
        if not isinstance(stored.get("settings"), dict) or not all(isinstance(text, str | None) for text in texts):
            raise PlotChainError(f"{path}: is damaged; restore it")
        provider, model, endpoint, imported_from = texts
        return Header(str(provider), str(model), endpoint, stored["settings"], imported_from)

    def check_continues(self, wanted: Header) -> None:
        """One recording never mixes the answers of two endpoints or two sets of settings."""
        header = self.header()
        if header is None:
            # The header is written before the first reply, so look again in case another run has just done both.
            if self.has_replies() and self.header() is None:
                raise PlotChainError(f"{self.folder / HEADER}: is missing; restore it, or record anew with --take=NAME")
        elif differences := header.differences(wanted):
            raise PlotChainError(
                printable(
                    f"{self.folder} was recorded with {'; '.join(differences)}. "
                    "Pass --take=NAME for a new recording, or --replay to use this one"
                )
            )

    def load(self, request: Request) -> Reply | None:
        cassette = self.cassette(request)
        return cassette.reply if cassette else None

    def cassette(self, request: Request) -> Cassette | None:
        """None also for a server's trouble that was recorded as a reply."""
        name = _file_name(request)
        if name not in self._loaded:
            if not os.path.lexists(path := self.folder / name):
                return None
            cassette = _read_cassette(path, request)
            if (reply := judged_again(cassette.reply, self._provider, request.item.fields)) is None:
                return None
            self._loaded[name] = cassette if reply is cassette.reply else replace(cassette, reply=reply)
        return self._loaded[name]

    def store(self, header: Header, request: Request, reply: Reply, sources: dict[str, str] | None = None) -> Reply:
        """Returns the reply that the recording now holds: an earlier one is never overwritten."""
        self.folder.mkdir(parents=True, exist_ok=True)
        if not (self.folder / HEADER).exists():
            write_once(self.folder / HEADER, _serialized(asdict(header)))
        self.check_continues(header)
        identity = {
            "item": request.item.id,
            "prompt_sha256": request.prompt_sha256,
            "image_sha256": request.image_sha256,
        }
        origin = {"settings_sha256": header.settings_sha256} | ({"sources": sources} if sources else {})
        path = self.path(request)
        while not write_once(path, _serialized(identity | asdict(reply) | origin)):
            if earlier := self.load(request):
                return earlier
            names = (path.with_name(f"{path.name}.outage-{number}") for number in count(1))
            path.rename(next(name for name in names if not name.exists()))
        return reply

    def explain_miss(self, request: Request) -> str:
        if os.path.lexists(self.path(request)):
            return "what was recorded is a server's trouble, not a reply; run without --replay to ask again"
        return self.changed_since_recorded(request) or (
            f"repeat {request.repeat + 1} is not recorded in {self.folder}"
            if request.repeat
            else f"nothing recorded for this item in {self.folder}"
        )

    def changed_since_recorded(self, request: Request) -> str | None:
        """How the item differs from one of the same id that has a reply here."""
        recorded = self._digests_by_item.get(request.item.id, [])
        if not recorded or (request.prompt_sha256, request.image_sha256) in recorded:
            return None
        prompt, image = recorded[0]
        if prompt != request.prompt_sha256 and image != request.image_sha256:
            return "the prompt and the image differ from the recorded ones"
        return f"the {'image' if prompt == request.prompt_sha256 else 'prompt'} differs from the recorded one"

    def _reply_files(self) -> Iterator[Path]:
        return self.folder.glob("[0-9a-f]*-*.json")

    @cached_property
    def _digests_by_item(self) -> dict[str, list[tuple[object, object]]]:
        found: dict[str, list[tuple[object, object]]] = {}
        for path in sorted(self._reply_files()):
            try:
                stored = read_object(path, FORMAT)
            except PlotChainError:
                continue  # It is named when its own item is loaded.
            digests = stored.get("prompt_sha256"), stored.get("image_sha256")
            found.setdefault(str(stored.get("item")), []).append(digests)
        return found


def _file_name(request: Request) -> str:
    duplicate = f"-{request.duplicate + 1}" if request.duplicate else ""
    repeat = f"-r{request.repeat + 1}" if request.repeat else ""
    return f"{request.prompt_sha256[:12]}-{(request.image_sha256 or 'none')[:16]}{duplicate}{repeat}.json"


def _serialized(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **content}, indent=1) + "\n"


def _read_cassette(path: Path, request: Request) -> Cassette:
    place = ""
    try:
        stored = read_object(path, FORMAT)
        place = f"{path}: "
        sound = {
            "prompt_sha256": stored.get("prompt_sha256") == request.prompt_sha256,
            "image_sha256": stored.get("image_sha256") == request.image_sha256,
            "settings_sha256": isinstance(stored.get("settings_sha256"), str | None),
            "sources": isinstance(stored.get("sources", {}), dict),
        }
        if wrong := [key for key, right in sound.items() if not right]:
            raise PlotChainError(f'"{wrong[0]}" is missing or wrong')
        return Cassette(Reply.from_stored(stored), stored.get("settings_sha256"), stored.get("sources", {}))
    except PlotChainError as error:
        raise PlotChainError(f"damaged cassette {place}{error}. Restore it, or delete it to ask again") from error
