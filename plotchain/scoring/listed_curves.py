"""Finds curves that stand in no object with their field's name: a bare list of points, or a table of them."""

import re
from collections.abc import Iterator

from plotchain.scoring.asked_fields import AskedFields, Fit, folded
from plotchain.scoring.curve_reading import read_curve
from plotchain.scoring.loose_json import FoundObject, Node, Object, Scalar, value_at

_NUMBER = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
_ROW = rf"[ \t|(*]*+(?:- )?\(?({_NUMBER})[ \t]*+[,;|\t][ \t]*+({_NUMBER})[ \t|),]*+$"
_START = re.compile(rf"""(?P<rows>(?:^{_ROW}\n?){{2,}}+)|\[\s*+[\[({{]|\{{\s*+["']""", re.MULTILINE)
_ONE_ROW = re.compile(f"^{_ROW}", re.MULTILINE)
# A table that goes on in a form that is not read would otherwise be taken for a short curve.
_LIKE_A_ROW = re.compile(r"[ \t|(*~≈<>+-]*+[\d.]++[^\n]{0,12}[,;|\t]")
_NAME = re.compile(r"\w{1,200}+")
_HEADING_CHARACTERS = 300


def curves_in(text: str, asked: AskedFields) -> Iterator[FoundObject]:
    """Gives each as an object. It belongs to the curve that was named last before it, or to the only one asked."""
    end = 0
    position = 0
    tabled: set[str] = set()
    while start := _START.search(text, position):
        found = _table(start) if start["rows"] else value_at(text, start.start())
        position = max(found.end, start.start() + 1)
        lead_in = text[end : start.start()]
        name = _subject(lead_in, asked)
        if name is None or (found.state == "whole" and read_curve(found.node, name, asked) == "unreadable"):
            continue
        node = found.node
        if start["rows"]:
            if name in tabled or _is_part_of_more(start):
                node = Scalar("parts of a table")
            tabled.add(name)
        yield FoundObject(lead_in, Object([(name, node)]), found.state, found.end)
        end = position


def _table(rows: re.Match[str]) -> FoundObject:
    points: list[Node] = [[Scalar(x), Scalar(y)] for x, y in _ONE_ROW.findall(rows[0])]
    return FoundObject("", points, "whole", rows.end())


def _is_part_of_more(rows: re.Match[str]) -> bool:
    text = rows.string
    line_before = text.rfind("\n", 0, max(rows.start() - 1, 0)) + 1
    return bool(_LIKE_A_ROW.match(text, rows.end()) or (rows.start() and _LIKE_A_ROW.match(text, line_before)))


def _subject(lead_in: str, asked: AskedFields) -> str | None:
    if len(asked.curves) == 1:
        return next(iter(asked.curves))
    for line in reversed(lead_in[-_HEADING_CHARACTERS:].splitlines()):
        named = {name for name in asked.curves if folded(name) == folded(line.strip("# "))}
        for word in _NAME.findall(line):
            names, fit = asked.named_by(word)
            named.update(name for name in names if name in asked.curves and fit > Fit.DOUBTFUL)
        if named:
            return named.pop() if len(named) == 1 else None
    return None
