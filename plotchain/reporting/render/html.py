"""Self-contained HTML: every value is escaped, and the page's policy lets it load nothing and run no other script."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol

import htpy as h
from markupsafe import Markup

from plotchain._util.text import printable
from plotchain._util.writing import FileKind, replacing
from plotchain.dataset.item import Item
from plotchain.reporting.render import html_parts, pictures
from plotchain.reporting.render.item_details import Texts
from plotchain.reporting.render.item_tags import Filters
from plotchain.reporting.render.opening import Opening

_ASSETS = Path(__file__).with_name("assets")
_STYLES = ("page.css", "items.css")
_SCRIPTS = (
    *("dom.js", "arrivals.js", "tables.js", "labels.js", "marks.js", "curves.js", "steps.js", "overlay.js", "plot.js"),
    *("item.js", "view.js", "selection.js", "list.js", "navigation.js"),
)
_CONTENT_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{script_sha256}'; "
    "base-uri 'none'; form-action 'none'"
)


class Listed(Protocol):
    """The items of a page."""

    def index(self) -> dict[str, Any]:
        """What the list and its filters need. It stays small, however long the replies are."""

    def details(self, texts: Texts) -> Iterable[dict[str, Any]]:
        """What each item shows when it is open, in the order of the index."""

    def filters(self) -> Filters: ...

    def pictured(self) -> Iterable[Item]: ...


def write_page(
    path: Path,
    kind: FileKind,
    opening: Opening,
    content: h.Node,
    items: Listed,
    listing: Mapping[str, Any],
    *,
    notes: Sequence[str] = (),
    menus: h.Node = None,
) -> None:
    """The list comes first, then its details, and the pictures last, so that the page works while it loads.

    `content` stands between the opening and the list. `listing` sets up the script's list, and `notes` and `menus`
    stand above it.
    """
    script = '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    filters = items.filters()
    main = h.main[
        html_parts.first_screen(opening),
        content,
        html_parts.item_list(filters, listing["outcomes"], notes, menus),
        html_parts.meanings(),
    ]
    index = _inert_json({**items.index(), **listing, "words": filters})
    with replacing(path, kind) as stream:
        stream.write(f'<!doctype html>\n<html lang="en">\n{_head(opening.title, script)}\n<body>\n{main}\n')
        stream.write(f'<script type="application/json" id="data">{index}</script>\n<script>{script}</script>\n')
        stream.write('<script type="application/json" id="details">')
        stream.writelines(_details(items))
        stream.write('</script>\n<div id="pictures" hidden>')
        stream.flush()
        stream.buffer.writelines(pictures.elements(items.pictured()))
        stream.write("</div>\n</body>\n</html>\n")


def _head(title: str, script: str) -> h.Element:
    script_sha256 = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return h.head[
        h.meta(charset="utf-8"),
        h.meta(name="viewport", content="width=device-width, initial-scale=1"),
        h.meta(http_equiv="Content-Security-Policy", content=_CONTENT_POLICY.format(script_sha256=script_sha256)),
        h.title[f"PlotChain: {printable(title)}"],
        h.style[Markup("\n".join(map(_asset, _STYLES)))],
    ]


def _details(items: Listed) -> Iterator[str]:
    """One JSON object, made an item at a time, so that a large run is not in memory twice."""
    texts = Texts()
    yield '{"rows":['
    for position, row in enumerate(items.details(texts)):
        if position:
            yield ","
        yield _inert_json(row)
    yield '],"texts":' + _inert_json(list(texts)) + "}"


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _inert_json(data: object) -> str:
    """No `<`, which could end its element, and no infinity, which a browser does not read."""
    try:
        text = json.dumps(data, separators=(",", ":"), allow_nan=False, check_circular=False)
    except ValueError:
        text = json.dumps(json.loads(json.dumps(data), parse_constant=lambda _: None))
    return text.replace("<", "\\u003c")
