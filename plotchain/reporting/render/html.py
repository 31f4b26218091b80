"""Self-contained HTML: every value is escaped, and the page's policy lets it load nothing and run no other script."""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined
from markupsafe import Markup, escape

from plotchain._util.text import printable
from plotchain._util.writing import FileKind, replacing
from plotchain.reporting.render import pictures
from plotchain.reporting.render.item_list import ItemList
from plotchain.reporting.render.tables import Cell, address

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
    environment.filters.update(printable=printable, address=address, cells=_cells)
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


def _cells(row: Iterable[Cell]) -> Markup:
    name, *others = row
    cells = (f'<td class="{cell.style}">{_content(cell)}</td>' for cell in others)
    return Markup(f'<th scope="row">{_content(name._replace(view=None)).replace("_", "_<wbr>")}</th>{"".join(cells)}')


def _content(cell: Cell) -> str:
    text = str(escape("\n".join(map(printable, cell.text.replace("\r\n", "\n").expandtabs(4).split("\n")))))
    if cell.view is not None:
        text = f'<a href="{escape(address(cell.view))}">{text}</a>'
    return f"{text}<small>{escape(cell.note)}</small>" if cell.note else text
