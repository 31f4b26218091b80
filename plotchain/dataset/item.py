"""One plot, what is asked about it, and the right answers."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, sha256, suggestion
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.tolerance import Tolerance

UNRATED = "unrated"


@dataclass(frozen=True, slots=True)
class Item:
    """A picture, a prompt, and the fields that the prompt asks for."""

    id: str
    family: str
    difficulty: str
    image: Path
    image_sha256: str
    question: str
    prompt: str
    asked: tuple[Field, ...]  # the final fields, and then the checkpoints
    unasked_truths: Mapping[str, float | None]  # that the line gives, but lists neither as final nor as checkpoints
    units: Mapping[str, str]  # of the fields that have one
    params: Mapping[str, Any]
    generation: Mapping[str, Any]
    reads: Mapping[str, Any]
    raw_floats: bool
    line: int

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.asked)

    @property
    def final_fields(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.asked if not field.checkpoint)

    @property
    def checkpoint_fields(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.asked if field.checkpoint)

    @property
    def curve_units(self) -> Mapping[str, str]:
        """The fields that are curves, each with its unit of x."""
        return {field.name: field.x_unit for field in self.asked if isinstance(field, CurveField)}

    @property
    def truth(self) -> Mapping[str, Any]:
        """The right answers: a number, a curve with its `points`, or None where the plot does not show the value."""
        return {**{field.name: field.truth for field in self.asked}, **self.unasked_truths}

    @property
    def tolerances(self) -> Mapping[str, Mapping[str, Tolerance]]:
        """The dataset's own tolerances, by policy and field."""
        return {
            policy: {field.name: tolerance for field in self.asked if (tolerance := field.tolerance(policy))}
            for policy in ("plotread", "strict")
        }

    @property
    def derivations(self) -> Mapping[str, str]:
        return {field.name: field.derivation for field in self.asked if field.derivation is not None}

    @property
    def digest(self) -> str:
        """Stands for what is asked and what is right. The item's id and family do not count."""
        return sha256(json.dumps(self.identity()))[:16]

    def identity(self) -> list[object]:
        """What the digests of the item and its dataset cover. It must stay the same between releases."""
        by_name = sorted(self.asked, key=lambda field: field.name)
        return [self.prompt, self.image_sha256, [field.identity() for field in by_name]]

    def field(self, name: str) -> Field:
        for field in self.asked:
            if field.name == name:
                return field
        raise PlotChainError(f"item {quoted(self.id)} has no field {quoted(name)}; {suggestion(name, self.fields)}")

    def read_image(self) -> bytes:
        try:
            image = self.image.read_bytes()
        except OSError as error:
            raise PlotChainError(f"{self.image}: cannot read: {error.strerror}") from error
        if sha256(image) != self.image_sha256:
            raise PlotChainError(f"{self.image}: has changed since the dataset was loaded")
        return image
