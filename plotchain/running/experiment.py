"""A user's own changes to what is sent. They belong to a recording, so the dataset and its digests stay as they are."""

import threading
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_text
from plotchain._util.text import printable
from plotchain.dataset.appearance import as_seen
from plotchain.dataset.images import media_type
from plotchain.models.redaction import redact
from plotchain.running.options import Prompting
from plotchain.running.request import Request

_PLACEHOLDER = "{prompt}"
# Nobody promised that the user's function is thread-safe.
_one_image_at_a_time = threading.Lock()


class Experiment(NamedTuple):
    system: str | None
    prompt_template: str | None
    preprocess: str | None
    files: dict[str, str]  # the names of those that held the two texts

    @classmethod
    def read(cls, given: Prompting) -> "Experiment":
        template = _text_of(given.prompt_template)
        if template and _PLACEHOLDER not in template:
            raise PlotChainError(f"{given.prompt_template}: has no {_PLACEHOLDER}, so the question would not be sent")
        paths = {"system": given.system, "prompt_template": given.prompt_template}
        files = {name: path.name for name, path in paths.items() if path}
        return cls(_text_of(given.system), template, given.preprocess, files)

    @property
    def settings(self) -> dict[str, str]:
        """Only what is set, so that a recording without an experiment has the header that it always had."""
        settings = {"system": self.system, "prompt_template": self.prompt_template, "preprocess": self.preprocess}
        return {name: value for name, value in settings.items() if value}

    def prompt(self, request: Request) -> str:
        """Other braces in the template, as in a JSON example, stay as they are."""
        return (self.prompt_template or _PLACEHOLDER).replace(_PLACEHOLDER, request.prompt)

    def image(self, request: Request) -> bytes:
        """The picture to send: as its owner sees it, and then as `--preprocess` makes it."""
        stored = request.read_image()
        if not stored:
            return b""
        image = as_seen(stored)
        return _preprocessed(self.preprocess, image) if self.preprocess else image

    def try_on(self, request: Request) -> None:
        """Raises if `--preprocess` cannot work."""
        if self.preprocess:
            self.image(request)


def _preprocessed(target: str, image: bytes) -> bytes:
    from plotchain.models.providers.python_function import load_function

    try:
        with _one_image_at_a_time:
            result = load_function(target)(image)
    except (Exception, SystemExit) as error:
        raise PlotChainError(
            printable(redact(f"--preprocess={target} failed: {type(error).__name__}: {error}"))
        ) from None
    if not isinstance(result, bytes | bytearray):
        raise PlotChainError(f"--preprocess={target} returned {type(result).__name__}, not bytes")
    try:
        media_type(bytes(result))
    except ValueError as error:
        raise PlotChainError(f"what --preprocess={target} returned {error}") from None
    return bytes(result)


def _text_of(path: Path | None) -> str | None:
    """Without the blank ends that editors add, which must not make another recording."""
    if path is None:
        return None
    if not (text := read_text(path).strip()):
        raise PlotChainError(f"{path}: is empty")
    return text
