"""What one outermost object answers, however deep the fields lie and whatever stands beside them."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from plotchain.scoring.asked_fields import AskedFields, Fit
from plotchain.scoring.curve_reading import is_points_key
from plotchain.scoring.labels import Role, role_of_key
from plotchain.scoring.loose_json import Node, Object, Scalar
from plotchain.scoring.unit_spelling import is_unit
from plotchain.scoring.value_reading import Value, is_placeholder, is_unit_key, is_value_key, read_value

Answer = dict[str, Value]

_RANKS = {Role.FINAL: 4, Role.ANSWER: 2, Role.PLAIN: 1, Role.UNSURE: 1, Role.DRAFT: 0}
_OUTERMOST_RANK = 3
_NAMING_KEYS = ("name", "field", "key", "quantity", "parameter", "label", "id")
_TAG_KEYS = ("type", "kind", "status", "stage")
_UNITLESS = ("", "-", "unitless", "dimensionless", "ratio")
_NOT_AVAILABLE = re.compile(r"(?i:n[./] ?[ad]\.?)|NA|na")
_GRADES = ("high", "medium", "moderate", "low", "very high", "very low", "true", "false")


@dataclass(slots=True)
class ObjectAnswer:
    values: Answer = field(default_factory=dict)
    in_other_units: set[str] = field(default_factory=set)
    names_a_field: bool = False
    is_draft: bool = False


def answer_in(node: Node, asked: AskedFields, role: Role, own_words: frozenset[str]) -> ObjectAnswer:
    """Finds the values in an object that has this role. No key is an aside for one of `own_words`."""
    search = _Search(asked, own_words)
    search.visit(node, role if role in (Role.ASIDE, Role.UNITS) else Role.PLAIN, outermost=True)
    found = search.found
    for rank, equals in groupby(sorted(search.groups, key=lambda group: -group[0]), key=lambda group: group[0]):
        if rank == _RANKS[Role.DRAFT]:
            if found.values:
                break
            found.is_draft = True
        merged: Answer = {}
        for _, values in equals:
            if agree(values, found.values):
                merged |= unless_contradicted(values, merged)
        found.values |= merged
    return found


def agree(one: Answer, other: Answer) -> bool:
    return all(other.get(name, value) == value for name, value in one.items())


def unless_contradicted(values: Answer, rival: Answer) -> Answer:
    """For two answers of which nothing says which is meant."""
    return {name: value if rival.get(name, value) == value else "unreadable" for name, value in values.items()}


def _is_quantity(node: Node) -> bool:
    if isinstance(node, Object):
        return any(is_value_key(key) for key, _ in node.members)
    return isinstance(node, Scalar) and (any(map(str.isdigit, node.text)) or is_unit(node.text))


class _Search:
    def __init__(self, asked: AskedFields, own_words: frozenset[str]) -> None:
        self.asked = asked
        self.own_words = own_words
        self.found = ObjectAnswer()
        self.groups: list[tuple[int, Answer]] = []

    def visit(self, node: Node, role: Role, *, outermost: bool = False) -> None:
        if isinstance(node, list):
            for child in node:
                self.visit(child, role)
        elif isinstance(node, Object):
            texts = {key.lower(): child.text for key, child in node.members if isinstance(child, Scalar)}
            for tag in _TAG_KEYS:
                if tag in texts and not self.asked.named_by(tag)[0]:
                    role = self._within(role, texts[tag])
            self._take(node, texts, role, outermost=outermost)
            for key, child in node.members:
                if not isinstance(child, Scalar):
                    self.visit(child, self._within(role, key))

    def _within(self, outer: Role, key: str) -> Role:
        if outer in (Role.ASIDE, Role.UNITS):
            return outer
        inner = role_of_key(key, self.own_words)
        if inner in (Role.ASIDE, Role.UNITS, Role.DRAFT, Role.FINAL):
            return inner
        return inner if outer is Role.PLAIN else outer

    def _take(self, node: Object, texts: dict[str, str], role: Role, *, outermost: bool) -> None:
        entries = self._entries(node, texts)
        scalars = {name: child.text.strip() for name, (_, child) in entries.items() if isinstance(child, Scalar)}
        units = {name: text for name, text in scalars.items() if self._is_unit_of(name, text)}
        if role is Role.ASIDE:
            return
        if role is Role.UNITS and outermost and not units:
            role = Role.PLAIN  # As after "No units:".
        only_units = units and all(name in units or scalars.get(name) in _UNITLESS for name in entries)
        if role is Role.UNITS or only_units:
            self._note_units(units)
            return
        self.found.names_a_field |= bool(entries)
        if role is not Role.DRAFT:
            self._note_units({name: text for key, text in texts.items() for name in self.asked.unit_named_by(key)})
            for unit in (text for key, text in texts.items() if is_unit_key(key)):
                self._note_units({n: unit for n in entries if len(entries) == 1 or self.asked.measures(n, unit)})
        if all(is_placeholder(child) or scalars.get(n, "").lower() in _GRADES for n, (_, child) in entries.items()):
            # An echo of the template answers nothing, and a table of grades does not replace an answer.
            if not any(text.lower() in _GRADES[-2:] for text in scalars.values()):
                return
            role = Role.DRAFT
        values: Answer = {
            name: "unreadable" if fit is Fit.DOUBTFUL else read_value(child, name, self.asked)
            for name, (fit, child) in entries.items()
        }
        self.groups.append((_OUTERMOST_RANK if outermost and role is Role.PLAIN else _RANKS[role], values))

    def _is_unit_of(self, name: str, text: str) -> bool:
        if _NOT_AVAILABLE.fullmatch(text):  # and not newtons per ampere, or nanoamperes
            return False
        return is_unit(text) or self.asked.is_own_unit(name, text)

    def _entries(self, node: Object, texts: dict[str, str]) -> dict[str, tuple[Fit, Node]]:
        """The best-spelled key of each field, and among equals the last."""
        members = node.members
        subject = next((texts[key] for key in _NAMING_KEYS if key in texts), None)
        if subject is not None and any(self._holds_a_value(key, child) for key, child in members):
            members = [(subject, node), *members]  # {"name": "gain_db", "value": 18.5}
        entries: dict[str, tuple[Fit, Node]] = {}
        for key, child in members:
            names, fit = self.asked.named_by(key)
            is_curve = isinstance(child, list) and any(name in self.asked.curves for name in names)
            if fit is Fit.DOUBTFUL and not (is_curve or _is_quantity(child)):
                continue
            entries |= {name: (fit, child) for name in names if name not in entries or fit >= entries[name][0]}
        return entries

    def _holds_a_value(self, key: str, child: Node) -> bool:
        is_curve = is_points_key(key) or (key.lower() == "x" and isinstance(child, list))
        return is_value_key(key) or (is_curve and bool(self.asked.curves))

    def _note_units(self, units: dict[str, str]) -> None:
        self.found.in_other_units |= {name for name, text in units.items() if self.asked.is_other_unit(name, text)}
