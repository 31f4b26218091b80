"""Conversations that have no reply yet: a folder beside the cassettes, with a file for each step that cannot be redone.

Those steps are the model's turns, and the results of a user's tools. A zoom is cut again from its box. The folder goes
once the reply is recorded.
"""

import base64
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_object
from plotchain._util.writing import write_once
from plotchain.models.messages import ToolCall, Turn
from plotchain.models.reply import Reply
from plotchain.running.cassettes import FORMAT, Recording
from plotchain.running.request import Request

_SUFFIX = ".unfinished"

Value = TypeVar("Value")


@dataclass(frozen=True)
class StoredStep:
    """A file's name and content."""

    name: str
    content: dict[str, Any]


def turn_step(
    number: int, turn: Turn, history_sha256: str, sources: dict[str, str], redact: Callable[[str], str]
) -> StoredStep:
    """`history_sha256` stands for the conversation up to and with this turn."""
    # As text, since a model may nest its arguments deeper than a file may be.
    said = json.dumps([list(map(astuple, turn.tool_calls)), turn.vendor_items])
    content = turn.as_reply().as_stored() | {"said": redact(said), "history_sha256": history_sha256}
    if turn.picture_sent:
        content |= {"picture": base64.b64encode(turn.picture_sent).decode(), "sources": sources}
    return StoredStep(_turn_name(number), content)


def result_step(number: int, position: int, result: str | bytes, sources: dict[str, str]) -> StoredStep:
    content = {"text": result} if isinstance(result, str) else {"picture": base64.b64encode(result).decode()}
    return StoredStep(_result_name(number, position), {**content, "sources": sources})


class Unfinished:
    def __init__(self, recording: Recording, request: Request) -> None:
        self.folder = recording.path(request).with_suffix(_SUFFIX)

    def turn(self, number: int) -> tuple[Turn, str] | None:
        """With the digest of the history that it was part of."""
        return _read(self.folder / _turn_name(number), lambda stored: (_turn_in(stored), stored["history_sha256"]))

    def turns(self) -> list[Turn]:
        turns: list[Turn] = []
        while stored := self.turn(len(turns) + 1):
            turns.append(stored[0])
        return turns

    def result(self, number: int, position: int) -> str | bytes | None:
        path = self.folder / _result_name(number, position)
        return _read(path, lambda stored: _picture_in(stored) or str(stored["text"]))

    def store(self, step: StoredStep) -> None:
        self.folder.mkdir(exist_ok=True)
        write_once(self.folder / step.name, json.dumps({"format": FORMAT, **step.content}, indent=1) + "\n")

    def remove(self) -> None:
        """All at once, so that a kill cannot leave the later steps without the earlier."""
        removed = self.folder.with_name(f".tmp-{os.urandom(6).hex()}")
        with suppress(OSError):
            self.folder.rename(removed)
            shutil.rmtree(removed)


def sources_of_unfinished(recording: Recording) -> Iterator[dict[str, str]]:
    """For each conversation, the digests of the user's code that has had a part in it."""
    for folder in recording.folder.glob(f"*{_SUFFIX}"):
        sources: dict[str, str] = {}
        for path in sorted(folder.glob("*.json")):
            with suppress(PlotChainError):  # It is named when its own item is asked.
                sources |= _read(path, lambda stored: dict(stored.get("sources", {}))) or {}
        yield sources


def _turn_name(number: int) -> str:
    return f"turn-{number}.json"


def _result_name(number: int, position: int) -> str:
    return f"turn-{number}-result-{position + 1}.json"


def _read(path: Path, convert: Callable[[dict[str, Any]], Value]) -> Value | None:
    if not os.path.lexists(path):
        return None
    try:
        return convert(read_object(path, FORMAT))
    except (PlotChainError, ValueError, TypeError, LookupError):
        raise PlotChainError(f"{path}: is damaged. Restore it, or delete its folder to ask again") from None


def _turn_in(stored: dict[str, Any]) -> Turn:
    calls, vendor_items = json.loads(stored["said"])
    return replace(
        Turn.of(Reply.from_stored(stored)),
        tool_calls=tuple(ToolCall(*call) for call in calls),
        vendor_items=tuple(vendor_items),
        picture_sent=_picture_in(stored),
    )


def _picture_in(stored: dict[str, Any]) -> bytes | None:
    return base64.b64decode(stored["picture"], validate=True) if "picture" in stored else None
