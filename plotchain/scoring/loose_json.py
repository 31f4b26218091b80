"""A forgiving, single-pass reader of the JSON objects in free text.

Libraries that repair JSON close what was cut off, and so turn the "12" of an unfinished "1250" into an answer.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from plotchain._util import limits
from plotchain.scoring.markup import plain
from plotchain.scoring.thinking import without_thinking

# Every pattern is possessive or bounded, and reading never moves back, which keeps the time linear.
_CURLY = "“”„‟«»「」"
_SINGLE = "'\u2018\u2019"
_QUOTES = f'"{_CURLY}{_SINGLE}'
_EMPHASIS = r"(?:[\s*$&]|`(?!``)|__(?!\w))"
_GAP = re.compile(r"(?:[\s,;&]++|\\[nrt](?![a-z])|\.{3}(?!\d)|(?://|#)[^\n]*+|/\*.*?(?:\*/|\Z))*+", re.DOTALL)
_DECORATION = re.compile(rf"{_EMPHASIS}{{0,16}}+")
_COMMENT = re.compile(r"[ \t,]*+(?://|#|/\*)\s?(?:in )?([^\n,*]{0,40})")
_KEY = re.compile(
    rf"""{_EMPHASIS}{{0,16}}+(?:
        "((?:[^"\\\n]|\\.){{0,1200}}+)"
      | [{_QUOTES}]{{1,2}}([^{_QUOTES}\n{{}}]{{1,400}}+)[{_QUOTES}]{{1,2}}
      | "?([^\W\d](?:[\w ()%.-]|/(?![/*])){{0,200}}+)"?
    ){_EMPHASIS}{{0,80}}+(?::|=>?)""",
    re.VERBOSE,
)
_STRING = re.compile(
    rf'''"((?:[^"\\{_CURLY}]|\\.){{0,40}}+)[”“](?=\s{{0,9}}(?:}}|,\s{{0,9}}["“]))
      | "((?:[^"\\]++|\\.)*+)"?
      | [{_CURLY}]((?:[^"{_CURLY}\\\n]++|\\.)*+)["{_CURLY}]?
      | [{_SINGLE}]((?:[^{_SINGLE}\\\n]++|\\.)*+)[{_SINGLE}]?''',
    re.VERBOSE | re.DOTALL,
)
_BARE = re.compile(
    rf"""(?:[^,;{{}}\[\]"{_CURLY}\n/#`\\]++ | /(?![/*]) | `(?!``) | \\(?![nrt](?![a-z]))
      | \[[^\[\]{{}}\n]{{1,20}}+\] | \{{[^{{}}:\n]{{1,40}}+\}}
    )++""",
    re.VERBOSE,
)
_START = re.compile(r"\{(?!\s*+(?:\{|#[^\n{}]*+\}))|\[(?=\s*+\{)")
_ENCODED = re.compile(r'(?:\[\s*+)?\{(?:\s|\\++[nrt])*+\\++"(?:[^"\\]++|\\.)*+', re.DOTALL)
_HOLDS_JSON = re.compile(r'\s*+(?:```\w*+\s*+)?["\[\s]*+\{')
_ESCAPE = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))++')
_UNFINISHED_KEY = re.compile(rf"[{_QUOTES}*`\\\w][^\n{{}}]{{0,400}}+\s*+\Z")
_ENCODING_LEVELS = 3
_MESSAGE_KEYS = ("content", "text", "message", "answer", "response", "output")

State = Literal["whole", "broken", "cut_off", "too_deep"]


@dataclass(slots=True)
class Scalar:
    text: str
    comment: str = ""


@dataclass(slots=True)
class Object:
    members: list[tuple[str, "Node"]] = field(default_factory=list)


Node = Scalar | Object | list["Node"]


@dataclass(frozen=True, slots=True)
class FoundObject:
    """An outermost object, as far as it could be read, and the text since the one before."""

    lead_in: str
    node: Node
    state: State
    end: int


class _Unreadable(Exception):
    pass


class _TooDeep(Exception):
    pass


def objects_in(text: str, encodings: int = 0) -> Iterator[FoundObject]:
    reader, previous_end = _Reader(text, encodings), 0
    while start := _START.search(text, reader.position):
        reader.position = start.start()
        if encodings < _ENCODING_LEVELS and (encoded := _ENCODED.match(text, reader.position)):
            content = encoded[0][: encoded[0].rfind("}") + 1] or encoded[0]
            reader.position += len(content)
            for found in objects_in(_unescaped(content + "]" * content.startswith("[")), encodings + 1):
                lead_in = text[previous_end : start.start()] + found.lead_in
                yield FoundObject(lead_in, found.node, found.state, reader.position)
                previous_end = reader.position
            continue
        node, state = reader.outermost()
        has_content = node.members if isinstance(node, Object) else node != [Object()]
        # Braces with no key in them are prose or LaTeX, unless the text ends there.
        if has_content or (state == "cut_off" and _may_begin_answer(text, start.start())):
            yield FoundObject(text[previous_end : start.start()], node, state, reader.position)
            previous_end = reader.position


def value_at(text: str, position: int) -> FoundObject:
    """The object or the list that opens at this position."""
    reader = _Reader(text, encodings=0)
    reader.position = position
    node, state = reader.outermost()
    return FoundObject("", node, state, reader.position)


def _may_begin_answer(text: str, brace: int) -> bool:
    return not text.endswith(("_", "^"), 0, brace) and text.find("}", brace) < 0


class _Reader:
    def __init__(self, text: str, encodings: int) -> None:
        self.text = text
        self.encodings = encodings
        self.position = 0

    def outermost(self) -> tuple[Object | list[Node], State]:
        node: Object | list[Node] = Object() if self.text[self.position] == "{" else []
        try:
            self.fill(node, depth=1)
        except _Unreadable:
            return node, "cut_off" if self.position >= len(self.text) else "broken"
        except _TooDeep:
            return node, "too_deep"
        return node, "whole"

    def fill(self, node: Object | list[Node], depth: int) -> None:
        if depth > limits.NESTING_DEPTH:
            raise _TooDeep
        self.position += 1
        while self._next() != ("}" if isinstance(node, Object) else "]"):
            key = self._read_key() if isinstance(node, Object) else None
            child: Node = Scalar("")
            try:
                child = self._start_value()
                if isinstance(child, Scalar):
                    child = self._decoded(self._read_scalar(in_list=key is None), key)
                else:
                    self.fill(child, depth + 1)
                    self._skip(_DECORATION)
            finally:
                if isinstance(node, Object):
                    node.members.append((key or "", child))
                else:
                    node.append(child)
        self.position += 1

    def _read_key(self) -> str:
        if key := _KEY.match(self.text, self.position):
            self.position = key.end()
            return _unescaped(key[1] or key[2] or (key[3] or "").strip())
        self._skip(_UNFINISHED_KEY)
        raise _Unreadable

    def _start_value(self) -> Node:
        self._skip(_DECORATION)
        if self.text.startswith((",", "}", "..."), self.position):
            return Scalar("")
        first = self._next()
        return Object() if first == "{" else [] if first == "[" else Scalar("")

    def _read_scalar(self, *, in_list: bool) -> Scalar:
        """All that stands before the next key, so that no part of `1,250` or `"17" to "20"` passes for the whole."""
        pieces: list[str] = []
        if not in_list and self.text[self.position] in ",}":
            if self._ends_value(self._next()):
                return Scalar("")
            pieces.append(",")
        while True:
            if string := _STRING.match(self.text, self.position):
                pieces.append(_unescaped(string[string.lastindex or 0]))
                self.position = string.end()
            elif bare := self._skip(_BARE):
                pieces.append(bare)
            else:
                raise _Unreadable
            comment, end = _COMMENT.match(self.text, self.position), self.position
            following = self._next()
            gap = self.text[end : self.position]
            if (in_list and (gap or following == "]")) or (not in_list and self._ends_value(following)):
                break
            if "\n" in gap and following.isalpha():
                raise _Unreadable
            pieces.append(gap if gap == "," else " ; " if "," in gap or ";" in gap else " ")
        return Scalar("".join(pieces), comment[1].strip() if comment else "")

    def _ends_value(self, following: str) -> bool:
        return following == "}" or _KEY.match(self.text, self.position) is not None

    def _decoded(self, scalar: Scalar, key: str | None) -> Node:
        """The objects in a string that holds JSON itself, each under the words that lead up to it."""
        if "{" not in scalar.text or self.encodings >= _ENCODING_LEVELS:
            return scalar
        visible, still_thinking = without_thinking(scalar.text)
        if still_thinking or not (key in _MESSAGE_KEYS or _HOLDS_JSON.match(visible)):
            return scalar
        found = list(objects_in(visible, self.encodings + 1))
        if not found or any(each.state != "whole" for each in found):
            return scalar
        return [Object([(each.lead_in[-80:], each.node)]) if each.lead_in else each.node for each in found]

    def _next(self) -> str:
        self._skip(_GAP)
        if self.position >= len(self.text):
            raise _Unreadable
        return self.text[self.position]

    def _skip(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self.text, self.position)
        skipped = found[0] if found else ""
        self.position += len(skipped)
        return skipped


def _unescaped(content: str) -> str:
    """Escapes that JSON does not know stay as they are."""
    return _ESCAPE.sub(lambda run: plain(json.loads(f'"{run[0]}"')), content) if "\\" in content else content
