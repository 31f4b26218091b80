"""One plot, what is asked about it, and the right answers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted, sha256, suggestion
from plotchain.dataset.boxes import Box
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.tolerance import Tolerance
from plotchain.dataset.views import View, detail

UNRATED = "unrated"


@dataclass(frozen=True, slots=True)
class Item:
    """A picture, a prompt, and the fields that the prompt asks for."""

    id: str
    family: str
    difficulty: str
    image: Path  # the file, which may be a PDF
    image_sha256: str  # of the file, or of the view if there is one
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
    view: View | None = None

    def __repr__(self) -> str:
        return f"<Item {self.id!r}>"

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

    @property
    def file_sha256(self) -> str:
        return self.view.file_sha256 if self.view else self.image_sha256

    def read_image(self) -> bytes:
        """The item's picture. Of a PDF that is the rendered page, and of a cropped picture the crop."""
        return _picture(self.image, self.view) if self.view else _unchanged(self.image, self.image_sha256)

    def read_detail(self, box: Sequence[float], longest_side: int = 1024) -> bytes:
        """A part of the picture as a JPEG, enlarged from the best source. A PDF is rendered anew for it.

        `box` is left, top, right and bottom, as fractions of the picture. A bad one raises a ValueError.
        """
        try:
            part = Box.checked(box)
        except ValueError as error:
            raise ValueError(f"the box {error}") from None
        with _naming(self.image):
            return detail(_unchanged(self.image, self.file_sha256), self.view, part, longest_side)


@lru_cache(maxsize=16)  # A call, its estimate and its repeats all ask for the same picture.
def _picture(path: Path, view: View) -> bytes:
    with _naming(path):
        return view.picture(_unchanged(path, view.file_sha256))


def _unchanged(path: Path, expected_sha256: str) -> bytes:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise PlotChainError(f"{path}: cannot read: {error.strerror}") from error
    if sha256(content) != expected_sha256:
        raise PlotChainError(f"{path}: has changed since the dataset was loaded")
    return content


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise PlotChainError(f"{path}: {error}") from None
    except MemoryError:
        raise PlotChainError(f"{path}: is too large for this machine's memory") from None
