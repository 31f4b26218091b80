"""A user's own changes to what is sent. They belong to a recording, so the dataset and its digests stay as they are."""

import re
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_text
from plotchain._util.text import quoted
from plotchain.dataset.images import media_type
from plotchain.models.providers.python_function import load_function

_PLACEHOLDER = "{prompt}"
# Nobody promised that the user's function is thread-safe.
_one_image_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Experiment:
    system: str | None = None
    prompt_template: str | None = None
    preprocess: str | None = None

    @classmethod
    def read(cls, system: Path | None, template: Path | None, preprocess: str | None) -> "Experiment":
        experiment = cls(_text_of(system), _text_of(template), preprocess)
        if experiment.prompt_template and _PLACEHOLDER not in experiment.prompt_template:
            raise PlotChainError(f"{template}: has no {_PLACEHOLDER}, so the question would not be sent")
        if preprocess and not re.fullmatch(r"[\w.]+:[\w.]+", preprocess):
            raise PlotChainError(f"--preprocess must be written module:function, not {quoted(preprocess)}")
        return experiment

    @property
    def settings(self) -> dict[str, str]:
        """Only what is set, so that a recording without an experiment has the header that it always had."""
        return {name: value for name, value in asdict(self).items() if value}

    def prompt(self, prompt: str) -> str:
        """Other braces in the template, as in a JSON example, stay as they are."""
        return (self.prompt_template or _PLACEHOLDER).replace(_PLACEHOLDER, prompt)

    def image(self, image: bytes) -> bytes:
        if not (self.preprocess and image):
            return image
        try:
            with _one_image_at_a_time:
                result = load_function(self.preprocess)(image)
        except (Exception, SystemExit) as error:
            raise PlotChainError(f"--preprocess={self.preprocess} failed: {type(error).__name__}: {error}") from None
        if not isinstance(result, bytes | bytearray):
            raise PlotChainError(f"--preprocess={self.preprocess} returned {type(result).__name__}, not bytes")
        try:
            media_type(bytes(result))
        except ValueError as error:
            raise PlotChainError(f"what --preprocess={self.preprocess} returned {error}") from None
        return bytes(result)


def _text_of(path: Path | None) -> str | None:
    """Without the blank ends that editors add, which must not make another recording."""
    if path is None:
        return None
    if not (text := read_text(path).strip()):
        raise PlotChainError(f"{path}: is empty")
    return text
