"""Sentences and table cells as HTML. Every piece of text is escaped here."""

import re
from collections.abc import Iterable, Mapping

from markupsafe import Markup, escape

from plotchain._util.text import printable
from plotchain.reporting.render import terms
from plotchain.reporting.render.tables import TableCell, View, address
from plotchain.reporting.render.wording import COMMAND

_TERM_OR_COMMAND = re.compile(f"(?P<command>{COMMAND})|(?P<flag>--[a-z][\\w=./-]*\\w)|{terms.ANY_TERM}", re.IGNORECASE)
_TERM = Markup('<span class="whole"><button class="term" popovertarget="term-{key}">{word}</button>{marks}</span>')


def explained(text: str, links: Mapping[str, View] | None = None) -> Markup:
    """The phrases in `links` open their items, and each term opens its meaning where it first occurs."""
    views = {printable(phrase): view for phrase, view in (links or {}).items()}
    text = printable(text)
    if not views:
        return _with_terms(text)
    phrases = "|".join(map(re.escape, sorted(views, key=len, reverse=True)))
    pieces = re.split(rf"(?<!\w)({phrases})(?!\w)", text)
    return Markup().join(_link(piece, views[piece]) if piece in views else _with_terms(piece) for piece in pieces)


def _link(text: str, view: View) -> Markup:
    return Markup('<a href="{}">{}</a>').format(address(view), text)


def _with_terms(text: str) -> Markup:
    pieces = []
    seen = set()
    end = 0
    for found in _TERM_OR_COMMAND.finditer(text):
        term = terms.term_of(found)
        pieces.append(escape(text[end : found.start()]))
        end = found.end()
        if term is None:
            pieces.append(Markup("<code>{}</code>").format(found[0].strip("`")))
        elif term in seen:
            pieces.append(escape(found[0]))
        else:
            seen.add(term)
            # A line could otherwise break between the button and its full stop.
            marks = text[end : len(text) - len(text[end:].lstrip(".,:;)"))]
            pieces.append(_TERM.format(key=term.key, word=found[0], marks=marks))
            end += len(marks)
    return Markup().join([*pieces, text[end:]])


def cells(row: Iterable[TableCell]) -> Markup:
    name, *others = row
    heading = _content(name._replace(view=None)).replace("_", Markup("_<wbr>"))
    data = (Markup('<td class="{}">{}</td>').format(cell.style, _content(cell)) for cell in others)
    return Markup('<th scope="row">{}</th>{}').format(heading, Markup().join(data))


def _content(cell: TableCell) -> Markup:
    text = "\n".join(map(printable, cell.text.replace("\r\n", "\n").expandtabs(4).split("\n")))
    content = escape(text) if cell.view is None else _link(text, cell.view)
    return content + Markup("<small>{}</small>").format(printable(cell.note)) if cell.note else content
