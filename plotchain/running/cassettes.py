"""Recordings on disk: one folder per model and take, one file per reply."""

import json
import os
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object, to_number
from plotchain._util.text import clip, printable, safe_name
from plotchain._util.writing import write_once
from plotchain.models.names import DEFAULT_TAKE
from plotchain.models.reply import Reply
from plotchain.running.request import Request
from plotchain.scoring.parsing import Ending

FORMAT = 1
HEADER = "recording.json"

_ENDINGS = get_args(Ending)
_TEXTS = ("finish_reason", "model_version", "recorded_at")
_COUNTS = ("input_tokens", "cached_input_tokens", "output_tokens", "reasoning_tokens")


@dataclass(frozen=True)
class Header:
    """How a recording was made. It has no date or host name, so that every shard writes the same bytes."""

    provider: str
    model: str
    endpoint: str | None
    settings: dict[str, Any]
    imported_from: str | None = None

    def differences(self, wanted: "Header") -> list[str]:
        mine, theirs = ({"endpoint": header.endpoint, **header.settings} for header in (self, wanted))
        return [
            clip(f"{key} {json.dumps(mine.get(key))}, not {json.dumps(theirs.get(key))}", 300)
            for key in theirs
            if mine.get(key) != theirs[key]
        ]


class Recording:
    def __init__(self, cassettes: Path, model: str, take: str = DEFAULT_TAKE, probe: str | None = None) -> None:
        self.folder = cassettes / safe_name(model) / (safe_name(take) + (f"+{probe}" if probe else ""))

    def path(self, request: Request) -> Path:
        repeat = f"-{request.repeat + 1}" if request.repeat else ""
        return self.folder / f"{request.prompt_sha256[:12]}-{(request.image_sha256 or 'none')[:16]}{repeat}.json"

    def has(self, request: Request) -> bool:
        return os.path.lexists(self.path(request))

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
            if self._reply_files() and self.header() is None:
                raise PlotChainError(f"{self.folder / HEADER}: is missing; restore it, or record anew with --take=NAME")
        elif differences := header.differences(wanted):
            raise PlotChainError(
                printable(
                    f"{self.folder} was recorded with {'; '.join(differences)}. "
                    "Pass --take=NAME for a new recording, or --replay to use this one"
                )
            )

    def load(self, request: Request) -> Reply | None:
        path = self.path(request)
        if not os.path.lexists(path):
            return None
        try:
            return _reply_from(read_object(path, FORMAT), request, path)
        except PlotChainError as error:
            raise PlotChainError(f"damaged cassette {error}. Restore it, or delete it to ask again") from error

    def store(self, header: Header, request: Request, reply: Reply) -> Reply:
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
        if write_once(self.path(request), _serialized(identity | asdict(reply))):
            return reply
        return self.load(request) or reply

    def explain_miss(self, request: Request) -> str:
        for prompt, image in self._digests_by_item.get(request.item.id, ()):
            same_prompt, same_image = prompt == request.prompt_sha256, image == request.image_sha256
            if same_prompt != same_image:
                return f"the {'image' if same_prompt else 'prompt'} differs from the recorded one"
            if not same_prompt:
                return "the prompt and the image differ from the recorded ones"
        return f"nothing recorded for this item in {self.folder}"

    def _reply_files(self) -> list[Path]:
        return sorted(self.folder.glob("[0-9a-f]*-*.json"))

    @cached_property
    def _digests_by_item(self) -> dict[str, list[tuple[object, object]]]:
        found: dict[str, list[tuple[object, object]]] = {}
        for path in self._reply_files():
            try:
                stored = read_object(path, FORMAT)
            except PlotChainError:
                continue  # It is named when its own item is loaded.
            digests = stored.get("prompt_sha256"), stored.get("image_sha256")
            found.setdefault(str(stored.get("item")), []).append(digests)
        return found


def _serialized(content: dict[str, Any]) -> str:
    return json.dumps({"format": FORMAT, **content}, indent=1) + "\n"


def _reply_from(stored: dict[str, Any], request: Request, path: Path) -> Reply:
    latency = stored.get("latency_s")
    sound = {
        "prompt_sha256": stored.get("prompt_sha256") == request.prompt_sha256,
        "image_sha256": stored.get("image_sha256") == request.image_sha256,
        "text": isinstance(stored.get("text"), str),
        "ending": stored.get("ending") in _ENDINGS,
        "sent": isinstance(stored.get("sent"), dict),
        "latency_s": latency is None or to_number(latency) == latency,
        **{key: isinstance(stored.get(key), str | None) for key in _TEXTS},
        **{key: isinstance(stored.get(key), int | None) for key in _COUNTS},
    }
    if wrong := [key for key, right in sound.items() if not right]:
        raise PlotChainError(f'{path}: "{wrong[0]}" is missing or wrong')
    return Reply(**{key: stored.get(key) for key in Reply.__slots__})  # type: ignore[arg-type]
