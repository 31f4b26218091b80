"""Reads an answer that has no braces: the asked keys as lines, bullets, YAML or a table.

Each list becomes an object under its heading, so that drafts, units and confidences are told apart as they are in JSON.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, takewhile

from plotchain.scoring.asked_fields import AskedFields, Fit
from plotchain.scoring.loose_json import FoundObject, Node, Object, Scalar
from plotchain.scoring.unit_spelling import is_unit
from plotchain.scoring.value_reading import is_unit_key, is_value_key, read_value

_LINE = re.compile(r"[^\n]++")
_MARGIN = re.compile(r"[ \t]*+(?P<bullet>(?:[-+*•·]|\d{1,3}[.)])[ \t]++)?")
_ENTRY = re.compile(r"(?P<key>[^:=]{1,400}+)[:=](?P<value>.*+)")
# Where one line has several, as in "Answer: gain_db = 18.5, cutoff_hz = 1250".
_NEXT_ENTRY = re.compile(r"(?:[,;]| \||(?P<colon>:)\*{0,2}) (?=(?P<key>[^\s:=,;]{1,200}+) ?[:=])")
_COMMENT = re.compile(r" (?:#|//) ?(?:in )?")
_REMARK = re.compile(r"(?:,| -| \u2014) ([a-zA-Z][a-zA-Z -]{0,200}+)\.?$")
_RULE = re.compile(r"[-:|+ ]++")
_BRACKETED = re.compile(r"[(\[]([^()\[\]]{1,60})[)\]]")
_LONGEST_HEADING = 200
_DECORATION = " \t\r*`\"'“”$"


@dataclass(slots=True)
class _Line:
    """`text` is what follows the indentation and the bullet. `key` is empty unless that reads like `key: value`."""

    text: str
    indent: int
    in_list: bool
    end: int
    key: str = ""
    value: str = ""


def lists_in(text: str, asked: AskedFields) -> Iterator[FoundObject]:
    """Yields each list or table that gives an asked field a value."""
    heading = ""
    for is_table, group in groupby(_lines(text, asked), key=lambda line: _is_table_row(line.text)):
        lines = list(group)
        if is_table:
            yield FoundObject(heading, _table(lines, asked), "whole", lines[-1].end)
        else:
            yield from _lists(lines, asked)
            heading = _as_heading(lines[-1])


def _lines(text: str, asked: AskedFields) -> Iterator[_Line]:
    for line in _LINE.finditer(text):
        margin = _MARGIN.match(line[0])
        indent = margin.end() if margin else 0
        content = line[0][indent:].rstrip()
        if not content or content.startswith("```"):
            continue
        for part in _split_entries(content, asked):
            entry = _ENTRY.match(part)
            key = entry["key"].strip(_DECORATION) if entry else ""
            value = entry["value"].strip(_DECORATION) if entry else ""
            yield _Line(part, indent, in_list=indent > 0, end=line.end(), key=key, value=value)


def _split_entries(content: str, asked: AskedFields) -> Iterator[str]:
    start = 0
    for gap in _NEXT_ENTRY.finditer(content):
        if _is_asked(gap["key"], asked):
            yield content[start : gap.start()] + (gap["colon"] or "")
            start = gap.end()
    yield content[start:]


def _lists(lines: list[_Line], asked: AskedFields) -> Iterator[FoundObject]:
    for heading, entries in _runs_of_entries(lines, asked):
        members = [(line.key, node) for line, node in entries]
        if _gives_a_value(members, asked):
            last_asked = [line for line, _ in entries if _is_asked(line.key, asked)][-1]
            yield FoundObject(heading, Object(members), "whole", last_asked.end)


def _runs_of_entries(lines: list[_Line], asked: AskedFields) -> Iterator[tuple[str, list[tuple[_Line, Node]]]]:
    """Groups the entries under their headings. A key that comes again, or less indentation, starts another run."""
    heading = ""
    run: dict[str, tuple[_Line, Node]] = {}
    run_indent = 0
    place = 0
    while place < len(lines):
        line = lines[place]
        place += 1
        is_heading = _is_heading(line, asked)
        has_left_heading = bool(run) and line.indent < run_indent
        if is_heading or has_left_heading or line.key in run:
            yield heading, list(run.values())
            run = {}
        if is_heading:
            heading = _as_heading(line)
            continue
        if has_left_heading:
            heading = ""
        if not line.key:
            continue
        if not run:
            run_indent = line.indent
        node: Node = _scalar(line.value)
        if not line.value:  # YAML's form of {"value": 18.5, "unit": "dB"}
            beneath = _indented_beneath(lines, place)
            node = Object([(inner.key, _scalar(inner.value)) for inner in beneath])
            place += len(beneath)
        run[line.key] = (line, node)
    yield heading, list(run.values())


def _indented_beneath(lines: list[_Line], place: int) -> list[_Line]:
    following = (lines[later] for later in range(place, len(lines)))
    return list(takewhile(lambda line: line.indent > lines[place - 1].indent, following))


def _is_heading(line: _Line, asked: AskedFields) -> bool:
    """Tells whether a line leads up to the entries after it. A remark within a list does not."""
    if _is_asked(line.key, asked) or (line.value and (is_unit_key(line.key) or asked.unit_named_by(line.key))):
        return False
    return not line.in_list or (bool(line.key) and not line.value)


def _as_heading(line: _Line) -> str:
    """Keeps only the end of a long line, since many lists may stand under it."""
    return line.text[-_LONGEST_HEADING:] + "\n"


def _is_table_row(text: str) -> bool:
    return text.startswith("|") or " | " in text or ("|" in text and _RULE.fullmatch(text) is not None)


def _table(lines: list[_Line], asked: AskedFields) -> Object:
    """Makes each column of values an object under its title. A table with the keys on top is turned first."""
    rows = [_cells(line.text) for line in lines if not _RULE.fullmatch(line.text)]
    has_titles = len(lines) > 1 and _RULE.fullmatch(lines[1].text) is not None
    if not rows:
        return Object()
    if has_titles and any(_is_asked(cell, asked) for cell in rows[0]):
        rows = [list(column) for column in zip(*rows, strict=False)]
        has_titles = not _is_asked(rows[0][0], asked)
    titles = dict(enumerate(rows.pop(0))) if has_titles else {}
    units = {place: bracketed[1] for place, title in titles.items() if (bracketed := _BRACKETED.search(title))}

    columns: dict[int, list[tuple[str, Node]]] = {}
    for row in rows:
        key_place = next((place for place, cell in enumerate(row) if _is_asked(cell, asked)), len(row))
        for place in range(key_place + 1, len(row)):
            columns.setdefault(place, []).append((row[key_place], Scalar(row[place], units.get(place, ""))))

    table = Object()
    for place, members in columns.items():
        title = titles.get(place, "")
        if _gives_a_value(members, asked):
            table.members.append(("answer" if is_value_key(title) else title, Object(members)))
    return table


def _cells(row: str) -> list[str]:
    return [cell.strip(_DECORATION) for cell in row.removeprefix("|").removesuffix("|").split("|")]


def _scalar(written: str) -> Scalar:
    """Sets a comment apart from a value, and puts a remark in brackets, where JSON replies have theirs."""
    text, *comments = _COMMENT.split(written, maxsplit=1)
    text = _REMARK.sub(r" (\1)", text.rstrip(" ,;}"))
    return Scalar(text, "".join(comments).strip())


def _is_asked(key: str, asked: AskedFields) -> bool:
    """Tells whether a key is surely a field's. Prose is full of words that are nearly one."""
    return asked.named_by(key.strip(_DECORATION))[1] > Fit.DOUBTFUL


def _gives_a_value(members: list[tuple[str, Node]], asked: AskedFields) -> bool:
    """Tells an answer from a list that only explains the fields."""
    for key, node in members:
        if not _is_asked(key, asked):
            continue
        if read_value(node, asked.named_by(key)[0][0], asked) != "unreadable":
            return True
        if isinstance(node, Scalar) and node.text and not _is_wordy(node.text):
            return True
    return False


def _is_wordy(text: str) -> bool:
    return text[0].isalpha() and " " in text and not is_unit(text)
