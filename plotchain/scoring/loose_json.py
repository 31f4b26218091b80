"""A forgiving, single-pass reader of the JSON objects in free text.

Libraries that repair JSON close what was cut off, and so turn the "12" of an unfinished "1250" into an answer.
"""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal

from plotchain._util import limits
from plotchain._util.reading import DECIMAL, to_number

# Every pattern is possessive and reading never moves back, which keeps the time linear.
_GAP = re.compile(r"(?:[\s,]++|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_STRING = re.compile(r"""(?:"((?:[^"\\]++|\\.)*+)("?)|'((?:[^'\\\n]++|\\.)*+)('?))""", re.DOTALL)
_BARE_KEY = re.compile(r"[^\W\d]\w*+")
_COLON = re.compile(r"\s*+(:?)")
_BARE_VALUE = re.compile(r"""(?:[^,{}\[\]"'\n/#`]++|/(?![/*]))++""")
_FRACTION = re.compile(rf"({DECIMAL})\s*+/\s*+({DECIMAL})", re.ASCII)
_OBJECT_START = re.compile(r"""\{(?=\s*+(?:["'/#\w]|\Z))""")

Answer = dict[str, float | Literal["null"] | None]


class _Unreadable(Exception):
    pass


@dataclass(slots=True)
class _Found:
    """What one outermost object holds. A field nearer the top wins, and among equals the later one."""

    values: Answer = field(default_factory=dict)
    depths: dict[str, int] = field(default_factory=dict)
    names_a_field: bool = False
    gives_a_value: bool = False
    has_key: bool = False


def last_answer(text: str, fields: Collection[str]) -> tuple[Answer | None, bool]:
    """The values in the last object that answers any field, and whether the text breaks off inside an answer.

    A broken later answer withdraws an earlier one: a draft is never scored in its place.
    """
    reader = _Reader(text, fields)
    answer: Answer | None = None
    while start := _OBJECT_START.search(text, reader.position):
        reader.position, reader.found = start.end(), _Found()
        try:
            reader.read_object(depth=1)
        except _Unreadable:
            if reader.position >= len(text) and (reader.found.names_a_field or not reader.found.has_key or not answer):
                return None, True
            if reader.found.gives_a_value:
                answer = None
        else:
            # An echo of the template, with placeholders for values, does not replace an answer.
            if reader.found.gives_a_value:
                answer = reader.found.values
    return answer, False


class _Reader:
    def __init__(self, text: str, fields: Collection[str]) -> None:
        self.text = text
        self.fields = fields
        self.position = 0
        self.found = _Found()

    def read_object(self, depth: int) -> None:
        while self._next() != "}":
            key = self._read_key(outermost=depth == 1)
            self.found.has_key = True
            asked = key in self.fields
            self.found.names_a_field |= asked
            scalar = self._read_value(depth)
            if asked and depth <= self.found.depths.get(key, depth):
                number = None if scalar is None else _to_value(scalar)
                self.found.values[key], self.found.depths[key] = number, depth
                self.found.gives_a_value |= scalar is None or not _is_placeholder(scalar)
        self.position += 1

    def _read_key(self, *, outermost: bool) -> str:
        if string := _STRING.match(self.text, self.position):
            key = self._take_string(string)
        elif bare := _BARE_KEY.match(self.text, self.position):
            key = bare[0]
            if outermost and not self.found.has_key and key not in self.fields:
                raise _Unreadable  # Braces in prose or LaTeX.
            self.position = bare.end()
        else:
            raise _Unreadable
        colon = _COLON.match(self.text, self.position)
        assert colon
        self.position = colon.end()
        if not colon[1]:
            raise _Unreadable
        return key

    def _read_value(self, depth: int) -> str | None:
        """The text of a scalar, or None for an object or a list."""
        first = self._next()
        if first in "{[":
            if depth >= limits.NESTING_DEPTH:
                self.position = len(self.text) - 1
                self.found.gives_a_value = True
                raise _Unreadable
            self.position += 1
            if first == "{":
                self.read_object(depth + 1)
            else:
                while self._next() != "]":
                    self._read_value(depth + 1)
                self.position += 1
            return None
        if string := _STRING.match(self.text, self.position):
            return self._take_string(string)
        if bare := _BARE_VALUE.match(self.text, self.position):
            self.position = bare.end()
            return bare[0]
        raise _Unreadable

    def _next(self) -> str:
        gap = _GAP.match(self.text, self.position)
        assert gap
        self.position = gap.end()
        if self.position >= len(self.text):
            raise _Unreadable
        return self.text[self.position]

    def _take_string(self, string: re.Match[str]) -> str:
        self.position = string.end()
        if not (string[2] or string[4]):
            raise _Unreadable
        content = string[1] or string[3] or ""
        if "\\" not in content:
            return content
        try:
            return str(json.loads(f'"{content}"', strict=False))
        except ValueError:
            return content


def _to_value(scalar: str) -> float | Literal["null"] | None:
    scalar = scalar.strip().replace("−", "-").replace("–", "-")
    if scalar.lower() in ("null", "none"):
        return "null"
    if fraction := _FRACTION.fullmatch(scalar):
        above, below = to_number(fraction[1]), to_number(fraction[2])
        return to_number(above / below) if above is not None and below else None
    return to_number(scalar)


def _is_placeholder(scalar: str) -> bool:
    return scalar.strip().startswith(("<", "...", "…", "number"))
