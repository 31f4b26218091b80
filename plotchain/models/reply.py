"""What a model gave back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, TypeVar, get_args

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import to_number
from plotchain.models.trace import Step, steps_from
from plotchain.scoring.parsing import Ending

Count = TypeVar("Count", int, float)

_ENDINGS = get_args(Ending)
_TEXTS = ("finish_reason", "model_version", "recorded_at", "service_tier")
_RARE = ("trace", "cost_usd", "turns")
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
    # With tools, the counts of each request, since each is priced by itself. Those above are their sums.
    turns: list["Reply"] = field(default_factory=list)

    def after(self, earlier_turns: Sequence["Reply"]) -> "Reply":
        """Returns the reply as the end of a conversation, with the tokens and the time of all its turns."""
        turns = [*earlier_turns, self]
        sums = {key: sum_of_known(getattr(turn, key) for turn in turns) for key in (*_COUNTS, "latency_s")}
        usages = [Reply("", **_usage_of(turn)) for turn in turns]
        return replace(self, **sums, sent=turns[0].sent | self.sent, turns=usages)  # type: ignore[arg-type]

    def as_stored(self) -> dict[str, Any]:
        """Without the keys that few replies need, unless this one does."""
        stored = asdict(self) | {"turns": list(map(_usage_of, self.turns))}
        return {key: value for key, value in stored.items() if key not in _RARE or value not in (None, [])}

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
        turns = stored.get("turns", [])
        if not isinstance(turns, list) or not all(isinstance(turn, dict) for turn in turns):
            raise PlotChainError('"turns" is wrong')
        usages = [Reply.from_stored(turn | {"text": "", "ending": "complete", "sent": {}}) for turn in turns]
        return cls(**values, trace=steps_from(stored.get("trace")), turns=usages)


def sum_of_known(counts: Iterable[Count | None]) -> Count | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _usage_of(turn: Reply) -> dict[str, Any]:
    values = {key: getattr(turn, key) for key in (*_TEXTS, *_COUNTS, *_AMOUNTS)}
    return {key: value for key, value in values.items() if value is not None}
