"""One plot, what is asked about it, and the right answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import sha256
from plotchain.dataset.tolerance import Tolerance

UNRATED = "unrated"


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    family: str
    difficulty: str
    image: Path
    image_sha256: str
    question: str
    prompt: str
    truth: Mapping[str, float | None]  # None where the plot does not show the value
    final_fields: tuple[str, ...]
    checkpoint_fields: tuple[str, ...]
    tolerances: Mapping[str, Mapping[str, Tolerance]]
    derivations: Mapping[str, str]
    units: Mapping[str, str]
    params: Mapping[str, Any]
    generation: Mapping[str, Any]
    reads: Mapping[str, Any]
    raw_floats: bool
    line: int

    @property
    def fields(self) -> tuple[str, ...]:
        return self.final_fields + self.checkpoint_fields

    def read_image(self) -> bytes:
        try:
            image = self.image.read_bytes()
        except OSError as error:
            raise PlotChainError(f"{self.image}: cannot read: {error.strerror}") from error
        if sha256(image) != self.image_sha256:
            raise PlotChainError(f"{self.image}: has changed since the dataset was loaded")
        return image
