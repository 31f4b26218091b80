"""What a user's function may return or raise, besides plain text."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any


@dataclass(frozen=True)
class Response:
    """A reply with what it takes to price it. `text` is the raw text, or a dict of fields.

    `cost_usd` takes the place of any price. `trace` lists steps to show, each a dict with any of `tool`, `arguments`,
    `box`, `result` and `error`.
    """

    text: str | dict[str, Any]
    _: KW_ONLY
    model: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cached_input_tokens: int | None = None
    cost_usd: float | None = None
    trace: Sequence[Mapping[str, Any] | str] | None = None


class TryAgain(Exception):
    """Raise this for a failure that may pass. `after_s` is the least time to wait."""

    def __init__(self, message: object = "", *, after_s: float | None = None) -> None:
        super().__init__(message)
        self.after_s = None if after_s is None else float(after_s)
