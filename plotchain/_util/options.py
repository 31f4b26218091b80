"""Options that are declared once, as fields of a dataclass. Their flags and their keywords both derive from that."""

import json
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import field, fields
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import to_number
from plotchain._util.text import quoted, suggestion

NONE = "none"

Group = TypeVar("Group")
# What the user gave, by keyword. It stays text until `read`, so that a bad value gets one line and no usage page.
Given = Mapping[str, list[str]]


class Option(NamedTuple):
    """`parse` raises a ValueError that says what the value must be."""

    metavar: str | None  # None for a switch
    help: str
    parse: Callable[[str], Any] = str
    repeatable: bool = False
    takes_none: bool = False
    separator: str = ","  # between the parts of a tuple that is given as a keyword
    keyword: str = ""

    @property
    def flag(self) -> str:
        return flag_of(self.keyword)


def flag_of(keyword: str) -> str:
    return "--" + keyword.replace("_", "-")


def option(metavar: str, help_text: str, parse: Callable[[str], Any] = str, default: Any = None, **how: Any) -> Any:
    """A field of a group of options. `how` sets the other members of `Option`."""
    declared = Option(metavar, help_text, parse, **how)
    return field(default=() if declared.repeatable else default, metadata={"option": declared})


def switch(help_text: str) -> Any:
    return field(default=False, metadata={"option": Option(None, help_text, bool)})


def options_of(*groups: Any) -> list[Option]:
    return [member.metadata["option"]._replace(keyword=member.name) for group in groups for member in fields(group)]


def declare(add_argument: Callable[..., object], options: Iterable[Option]) -> None:
    """Adds the flags to a parser of argparse or of pytest."""
    for own in options:
        kind = {"action": "append", "metavar": own.metavar}
        if own.metavar is None:
            kind = {"action": "append_const", "const": "true"}
        add_argument(own.flag, dest=f"plotchain_{own.keyword}", default=None, help=own.help, **kind)


def given_as_flags(namespace: object, options: Iterable[Option]) -> Given:
    values = {own.keyword: getattr(namespace, f"plotchain_{own.keyword}", None) for own in options}
    return {keyword: texts for keyword, texts in values.items() if texts}


def given_as_keywords(keywords: Mapping[str, Any], options: Iterable[Option]) -> Given:
    """The keywords as a command line would give them, so that one set of checks serves both."""
    known = {own.keyword: own for own in options}
    given = {}
    for keyword, value in keywords.items():
        if keyword not in known:
            raise PlotChainError(f"there is no keyword {quoted(keyword)}; {suggestion(keyword, known)}")
        if texts := _as_texts(known[keyword], value):
            given[keyword] = texts
    return given


def _as_texts(own: Option, value: Any) -> list[str]:
    if value is None:
        return [NONE] if own.takes_none else []
    if own.metavar is None:
        if value not in (True, False):
            raise PlotChainError(f"{own.keyword} must be True or False, not {quoted(value)}")
        return ["true"] if value else []
    if isinstance(value, Mapping):
        return [f"{name}={json.dumps(part)}" for name, part in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value)]
    parts = [str(part) for part in value]
    if own.repeatable and parts:
        return parts
    return [own.separator.join(parts)]


def read(group: type[Group], given: Given) -> Group:
    """The group with the given options checked, and defaults for the others."""
    values = {own.keyword: _value(own, given[own.keyword]) for own in options_of(group) if own.keyword in given}
    return group(**values)


def _value(own: Option, texts: list[str]) -> Any:
    values = [_parsed(own, text) for text in texts]
    if own.repeatable:
        return tuple(values)
    if any(value != values[0] for value in values):
        raise PlotChainError(f"{own.flag} is given more than once, with different values; a run takes one")
    return values[0]


def _parsed(own: Option, text: str) -> Any:
    # An unset shell variable must not turn a gate off, or send a key to the default host.
    if not text.replace(",", "").strip():
        raise PlotChainError(f"{own.flag} is empty")
    if own.takes_none and text.strip().lower() == NONE:
        return None
    try:
        return own.parse(text)
    except ValueError as error:
        raise PlotChainError(f"{own.flag} must be {error}, not {quoted(text)}") from None


def absolute_path(text: str) -> Path:
    """Absolute, since a user's function may change the working folder."""
    return Path(text).expanduser().absolute()


def number(lowest: float, highest: float = math.inf) -> Callable[[str], float]:
    wanted = f"of {lowest:g} or more" if highest == math.inf else f"from {lowest:g} to {highest:g}"

    def parse(text: str) -> float:
        value = to_number(text)
        if value is None or not lowest <= value <= highest:
            raise ValueError(f"a number {wanted}")
        return value

    return parse


def whole_number(highest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        value = to_number(text)
        if value is None or not value.is_integer() or not 1 <= value <= highest:
            raise ValueError(f"a whole number from 1 to {highest:,}")
        return int(value)

    return parse


def one_of(*choices: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError(" or ".join(choices))
        return text

    return parse
