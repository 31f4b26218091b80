"""The parts that pages are made of. htpy escapes all text that is not `Markup`."""

from collections.abc import Iterable, Mapping, Sequence

import htpy as h

from plotchain._util.text import printable
from plotchain.reporting.render.html_text import cells, explained
from plotchain.reporting.render.item_tags import Filters
from plotchain.reporting.render.opening import Opening, Sentence
from plotchain.reporting.render.tables import Table
from plotchain.reporting.render.terms import TERMS

_SORT_ORDERS = {"error": "largest error", "id": "id"}


def first_screen(opening: Opening) -> h.Node:
    return [
        h.header[
            h.span(".brand")["PlotChain"],
            h.span(".muted.hint")["Click a dotted word for its meaning."],
            h.a(href="#section=items")["Go to the items"],
        ],
        h.h1[printable(opening.title)],
        h.p("#asked")[explained(opening.asked)],
        h.div(".opening")[
            h.section("#conclusion", class_=["notice", opening.mood])[
                h.p(".verdict")[explained(opening.verdict)] if opening.verdict else None,
                h.p[h.strong[printable(opening.conclusion)], " ", explained(opening.proviso)],
                _sentences(opening.evidence),
            ],
            h.section("#next.notice")[h.h2["What to do next"], _sentences(opening.next_steps)],
        ],
        _warnings(opening.warnings) if opening.warnings else None,
    ]


def _sentences(sentences: Iterable[Sentence]) -> h.Element:
    return h.ul[(h.li[explained(sentence.text, sentence.links)] for sentence in sentences)]


def _warnings(lines: Iterable[str]) -> h.Element:
    return h.section("#warnings.notice.unsure")[(h.p[explained(line)] for line in lines)]


def bullets(lines: Iterable[str]) -> h.Element:
    return _sentences(map(Sentence, lines))


def table_section(table: Table) -> h.Element | None:
    """A table without rows is left out."""
    if not table.rows:
        return None
    return h.section[
        h.h2[explained(table.title)],
        h.p(".muted")[explained(table.note), " ", table.page_hint] if table.note else None,
        h.p(".muted.more", hidden=True)["Scroll sideways for more columns →"],
        h.div(".scroll", tabindex=0, role="region", aria_label=table.title)[
            h.table(id=table.name, class_=table.style)[
                h.thead[h.tr[(h.th(scope="col")[explained(name)] for name in table.header)]],
                h.tbody[(h.tr[cells(row)] for row in table.rows)],
            ]
        ],
    ]


def menu(label: str, name: str, options: Mapping[str, str], *, unset: str | None = None) -> h.Element:
    """`options` has the label of each value, and `unset` that of choosing none. The page's script goes by `name`."""
    choices = [h.option(value="")[unset]] if unset else []
    choices += [h.option(value=value)[text] for value, text in options.items()]
    return h.label[f"{label} ", h.select(name=name, autocomplete="off")[choices]]


def item_list(filters: Filters, outcomes: Sequence[str], notes: Iterable[str], menus: h.Node) -> h.Node:
    """The filters, and the places that the page's script fills. `menus` stand before the usual ones."""
    if outcomes:
        filters = {"outcome": {name: name for name in outcomes}, **filters}
    search = h.input(name="search", type="search", placeholder="id, question or reply", autocomplete="off")
    return [
        h.h2("#items", tabindex=-1)["Items"],
        (h.p(".muted")[note] for note in notes),
        h.div("#filters")[
            menus,
            (menu(name, name, options, unset="all") for name, options in filters.items()),
            menu("sort by", "sort", _SORT_ORDERS, unset="outcome") if outcomes else None,
            h.label["search ", search],
            h.p[h.output("#shown"), " ", h.a("#clear", href="#", hidden=True)["Show all"]],
        ],
        h.noscript["The list of items needs JavaScript. The JSON file beside this page holds the same."],
        h.div("#reasons.notice.unsure", role="status", hidden=True),
        h.div("#list"),
        h.dialog("#enlarged", aria_label="The plot, enlarged"),
    ]


def meanings() -> h.Node:
    """What a click on a dotted word shows."""
    return (h.p(id=f"term-{term.key}", popover=True)[h.b[f"{term.name}."], f" {term.meaning}"] for term in TERMS)
