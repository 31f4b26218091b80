"""What a model gave back."""

from dataclasses import dataclass, field
from typing import Any

from plotchain.scoring.parsing import Ending


@dataclass(frozen=True, slots=True)
class Reply:
    """`finish_reason` is the provider's own word for `ending`. `output_tokens` includes `reasoning_tokens`."""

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
