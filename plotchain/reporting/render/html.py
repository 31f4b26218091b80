"""Self-contained HTML: every value is escaped, and the page's policy lets it load nothing and run no other script."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from plotchain._util import text
from plotchain._util.writing import replacing
from plotchain.dataset.images import media_type
from plotchain.reporting.render import findings

_PARTS_PER_WRITE = 2000


def write_page(path: Path, template: str, **values: Any) -> None:
    """Streamed, so that only a few plots are in memory at a time."""
    environment = Environment(
        loader=FunctionLoader(_source), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters.update(
        percent=text.percent,
        figure=text.figure,
        printable=text.printable,
        lines=_printable_lines,
        fraction=findings.fraction,
        interval=findings.interval,
        flips=findings.flips,
        status_word=findings.status_word,
        heat=_heat,
    )
    script = _source("filter.js")
    parts: Iterator[str] = environment.get_template(template).generate(
        style=Markup(_source("style.css")),
        script=Markup(script),
        script_sha256=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        **values,
    )
    with replacing(path) as stream:
        while chunk := list(islice(parts, _PARTS_PER_WRITE)):
            stream.write("".join(chunk))


def image_url(image: bytes) -> Markup:
    return Markup(f"data:{media_type(image)};base64,{base64.b64encode(image).decode()}")


def _source(name: str) -> str:
    return files("plotchain.reporting.render").joinpath("templates", name).read_text(encoding="utf-8")


def _printable_lines(reply: str) -> str:
    return "\n".join(map(text.printable, reply.replace("\r\n", "\n").expandtabs(4).split("\n")))


def _heat(rate: float | None) -> str:
    return "none" if rate is None else f"heat{min(4, int(rate * 5))}"
