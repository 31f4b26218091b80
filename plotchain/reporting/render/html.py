"""Self-contained HTML: every value is escaped, and the page's policy lets it load nothing and run no other script."""

import base64
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Protocol

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from plotchain._util.text import printable
from plotchain._util.writing import FileKind, replacing
from plotchain.dataset.item import Item
from plotchain.reporting.render import html_text, pictures, terms
from plotchain.reporting.render.item_details import Texts
from plotchain.reporting.render.item_tags import Filters
from plotchain.reporting.render.tables import address

_TEMPLATES = Path(__file__).with_name("templates")
_STYLES = ("page.css", "items.css")
_SCRIPTS = (
    *("dom.js", "arrivals.js", "tables.js", "labels.js", "marks.js", "curves.js", "steps.js", "overlay.js", "plot.js"),
    *("item.js", "view.js", "selection.js", "list.js", "navigation.js"),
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
    path: Path, kind: FileKind, template: str, items: Listed, listing: Mapping[str, Any], **values: Any
) -> None:
    """The list comes first, then its details, and the pictures last, so that the page works while it loads.

    `listing` sets up the script's list.
    """
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # A template is used once, so optimizing it costs more than it saves.
    )
    environment.filters.update(
        printable=printable, address=address, cells=html_text.cells, explained=html_text.explained
    )
    script = '"use strict";\n' + "\n".join(map(_source, _SCRIPTS))
    filters = items.filters()
    pieces = environment.get_template(template).generate(
        style=Markup("\n".join(map(_source, _STYLES))),
        script=Markup(script),
        script_sha256=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_inert_json({**items.index(), **listing, "words": filters}),
        details=_details(items),
        filters=filters,
        outcomes=listing["outcomes"],
        terms=terms.TERMS,
        **values,
    )
    with replacing(path, kind) as stream:
        stream.writelines(pieces)
        stream.flush()
        stream.buffer.writelines(pictures.elements(items.pictured()))
        stream.write("</div>\n</body>\n</html>\n")


def _details(items: Listed) -> Iterator[Markup]:
    """One JSON object, made an item at a time, so that a large run is not in memory twice."""
    texts = Texts()
    yield Markup('{"rows":[')
    for position, row in enumerate(items.details(texts)):
        if position:
            yield Markup(",")
        yield _inert_json(row)
    yield Markup('],"texts":') + _inert_json(list(texts)) + "}"


def _source(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _inert_json(data: object) -> Markup:
    """No `<`, which could end its element, and no infinity, which a browser does not read."""
    try:
        text = json.dumps(data, separators=(",", ":"), allow_nan=False, check_circular=False)
    except ValueError:
        text = json.dumps(json.loads(json.dumps(data), parse_constant=lambda _: None))
    return Markup(text.replace("<", "\\u003c"))
