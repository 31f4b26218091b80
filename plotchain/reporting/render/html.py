"""Self-contained HTML: every value is escaped, and the page's policy lets it load nothing and run no other script."""

import base64
import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup

from plotchain._util.text import printable
from plotchain._util.writing import FileKind, replacing
from plotchain.reporting.render import html_text, pictures, terms
from plotchain.reporting.render.item_list import ItemList
from plotchain.reporting.render.tables import address

_TEMPLATES = Path(__file__).with_name("templates")
_STYLES = ("page.css", "items.css")
_SCRIPTS = ("dom.js", "arrivals.js", "marks.js", "plot.js", "item.js", "view.js", "list.js")


def write_page(
    path: Path, kind: FileKind, template: str, items: ItemList, listing: Mapping[str, Any], **values: Any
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
    # In pieces: joined, the details of a large run would be copied several times.
    pieces = environment.get_template(template).generate(
        style=Markup("\n".join(map(_source, _STYLES))),
        script=Markup(script),
        script_sha256=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=_inert_json({**items.index(), **listing}),
        details=_inert_json(items.details()),
        filters=items.filters(),
        outcomes=listing["outcomes"],
        terms=terms.TERMS,
        **values,
    )
    with replacing(path, kind) as stream:
        stream.writelines(pieces)
        stream.flush()
        stream.buffer.writelines(pictures.elements(items.pictured()))
        stream.write("</div>\n</body>\n</html>\n")


def _source(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _inert_json(data: object) -> Markup:
    """No `<`, which could end its element, and no infinity, which a browser does not read."""
    try:
        text = json.dumps(data, separators=(",", ":"), allow_nan=False, check_circular=False)
    except ValueError:
        text = json.dumps(json.loads(json.dumps(data), parse_constant=lambda _: None))
    return Markup(text.replace("<", "\\u003c"))
