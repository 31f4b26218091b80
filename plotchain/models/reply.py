"""What a model gave back."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, get_args

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import to_number
from plotchain.models.trace import Step, steps_from
from plotchain.scoring.parsing import Ending

_ENDINGS = get_args(Ending)
_TEXTS = ("finish_reason", "model_version", "recorded_at", "service_tier")
_RARE = ("trace", "cost_usd")
_AMOUNTS = ("latency_s", "cost_usd")
_COUNTS = ("input_tokens", "cached_input_tokens", "cache_write_tokens", "output_tokens", "reasoning_tokens")


@dataclass(frozen=True, slots=True)
class Reply:
    """`finish_reason` is the provider's own word for `ending`.

    `input_tokens` includes those read from a cache and written to one. `output_tokens` includes `reasoning_tokens`.
    """

    text: str
    ending: Ending = "complete"
    finish_reason: str | None = None
    sent: dict[str, Any] = field(default_factory=dict)
    model_version: str | None = None
    input_tokens: int | None = None
    cached_input_tokens: int | None = None
    output_tokens: int | None = None
    reasoning_tokens: int | None = None
    latency_s: float | None = None
    recorded_at: str | None = None
    cache_write_tokens: int | None = None
    service_tier: str | None = None
    trace: list[Step] = field(default_factory=list)
    cost_usd: float | None = None  # where a user's function states it

    def as_stored(self) -> dict[str, Any]:
        """Without the keys that few replies need, unless this one does."""
        return {key: value for key, value in asdict(self).items() if key not in _RARE or value not in (None, [])}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Reply":
        """The inverse of `as_stored`. Other keys are ignored, and those that were not written are None."""
        sound = {
            "text": isinstance(stored.get("text"), str),
            "ending": stored.get("ending") in _ENDINGS,
            "sent": isinstance(stored.get("sent"), dict),
            **{key: to_number(stored.get(key)) == stored.get(key) for key in _AMOUNTS},
            **{key: isinstance(stored.get(key), str | None) for key in _TEXTS},
            **{key: isinstance(stored.get(key), int | None) for key in _COUNTS},
        }
        if wrong := [key for key, right in sound.items() if not right]:
            raise PlotChainError(f'"{wrong[0]}" is missing or wrong')
        values: dict[str, Any] = {key: stored.get(key) for key in sound}
        return cls(**values, trace=steps_from(stored.get("trace")))
