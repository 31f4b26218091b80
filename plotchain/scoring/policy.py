"""Decides the tolerance of every field: the dataset's own, or those as a user's TOML file changes them."""

import dataclasses
import json
import os
import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.reading import read_text, to_number
from plotchain._util.text import printable, quoted, sha256, suggestion
from plotchain.dataset.fields.field import Field
from plotchain.dataset.item import Item
from plotchain.dataset.loading import Dataset
from plotchain.dataset.tolerance import Tolerance, parse_tolerance

BUILT_IN = ("plotread", "strict")
_EXACT = Tolerance(0, 0)


@dataclasses.dataclass(frozen=True)
class Policy:
    """The most specific rule wins; scales do not multiply. A rule is a scale for the base, or a new tolerance."""

    name: str
    base: str
    scale: float = 1.0
    family_scales: Mapping[str, float] = dataclasses.field(default_factory=dict)
    field_rules: Mapping[tuple[str, str], float | Tolerance] = dataclasses.field(default_factory=dict)

    @classmethod
    def built_in(cls, name: str) -> "Policy":
        if name not in BUILT_IN:
            raise PlotChainError(f"unknown policy {quoted(name)}; {suggestion(name, BUILT_IN)}")
        return cls(name, name)

    def tolerance(self, item: Item, name: str) -> Tolerance:
        return self.tolerance_of(item, item.field(name))

    def tolerance_of(self, item: Item, field: Field) -> Tolerance:
        rule = self._rule(item, field)
        if isinstance(rule, Tolerance):
            return rule
        base = _EXACT if field.truth is None else field.tolerance(self.base)
        if base is None:
            raise PlotChainError(
                f"item {quoted(item.id)} has no {self.base} tolerance for {quoted(field.name)}; "
                "add one, or use a TOML policy that scales plotread"
            )
        return base if rule == 1 else base.scaled(rule)

    def meaningless_tolerances(self, dataset: Dataset) -> list[str]:
        """One message for each tolerance under which a verdict would mean nothing. No run may start while any is left.

        A sound tolerance stays sound however the policy scales it, since a scale is no slip of the pen.
        """
        messages = []
        for item in dataset:
            for field in item.asked:
                rule = self._rule(item, field)
                written = rule if isinstance(rule, Tolerance) else field.tolerance(self.base)
                objection = written and field.objection_to(written)
                if not objection or not field.objection_to(self.tolerance_of(item, field)):
                    continue
                place = f"{dataset.source}:{field.tolerance_cell or item.line}"
                origin = f" in {self.name}" if isinstance(rule, Tolerance) else ""
                messages.append(printable(f"{place}: the tolerance of {quoted(field.name)}{origin} {objection}"))
        return messages

    def digest(self, dataset: Dataset) -> str:
        """Stands for the limits that result, so that a renamed file is the same policy and an edited one is not."""
        rows = []
        for item in dataset:
            try:
                rows.append(json.dumps([item.id, *self.limits(item)]))
            except PlotChainError as error:
                raise PlotChainError(f"{dataset.source}:{item.line}: {error}") from None
        return sha256("\n".join(sorted(rows)))

    def limits(self, item: Item) -> list[object]:
        """All that decides which answers pass, in a form that stays the same between releases."""
        margins = [(field.name, field.limits(self.tolerance_of(item, field))) for field in item.asked]
        return [item.raw_floats, sorted(margins)]

    def _rule(self, item: Item, field: Field) -> float | Tolerance:
        return self.field_rules.get((item.family, field.name), self.family_scales.get(item.family, self.scale))


def load_policy(policy: str | os.PathLike[str], dataset: Dataset) -> Policy:
    """`plotread`, `strict`, or a TOML file, whose family and field names are checked against the dataset."""
    path = Path(policy).expanduser()
    if policy in BUILT_IN or not (path.suffix or os.path.exists(path)):
        return Policy.built_in(str(policy))
    return _PolicyFile(path, dataset).read()


class _PolicyFile:
    def __init__(self, path: Path, dataset: Dataset) -> None:
        self._path = path
        self._text = read_text(path)
        self._problems: list[str] = []
        self._fields: dict[str, set[str]] = {}
        for item in dataset:
            self._fields.setdefault(item.family, set()).update(item.fields)

    def read(self) -> Policy:
        top = self._known(self._parse(), ("base", "scale", "families"), "setting")
        if not top and not self._problems:
            self._complain([], "sets nothing; give base, scale or a [families.NAME] table")
        base = top.get("base", "plotread")
        if base not in BUILT_IN:
            self._complain(["base"], f"unknown base {quoted(base)}; {suggestion(str(base), BUILT_IN)}")
        family_scales: dict[str, float] = {}
        field_rules: dict[tuple[str, str], float | Tolerance] = {}
        for family, table in self._known(top.get("families", {}), self._fields, "family", "families").items():
            names = [*self._fields[family], "scale"]
            for name, rule in self._known(table, names, f"field of {family}", "families", family).items():
                if name == "scale" and not isinstance(rule, list | dict):
                    family_scales[family] = self._scale(rule, [family, name])
                else:
                    field_rules[family, name] = self._rule(rule, [family, name])
        scale = self._scale(top.get("scale", 1), ["scale"])
        if self._problems:
            raise PlotChainError("\n".join(self._problems))
        return Policy(self._path.name, base, scale, family_scales, field_rules)

    def _parse(self) -> dict[str, Any]:
        if len(self._text) > limits.LINE_CHARACTERS:
            raise PlotChainError(f"{self._path}: is longer than the limit of {limits.LINE_CHARACTERS:,} characters")
        try:
            return tomllib.loads(self._text)
        except RecursionError:
            raise PlotChainError(f"{self._path}: is nested too deeply") from None
        except ValueError as error:
            line = re.search(r"at line (\d+)", str(error))
            place = f"{self._path}:{line[1] if line else len(self._text.splitlines())}"
            raise PlotChainError(printable(f"{place}: is not valid TOML: {error}")) from error

    def _known(self, table: object, names: Iterable[str], kind: str, *parents: str) -> dict[str, Any]:
        if not isinstance(table, dict):
            self._complain(list(parents), f"{'.'.join(parents)} must be a table, [{'.'.join(parents)}]")
            return {}
        for key in table:
            if key not in names:
                hint = f"write [families.{key}]" if not parents and key in self._fields else suggestion(key, names)
                self._complain([*parents, key], f"unknown {kind}: {quoted(key)}; {hint}")
        return {key: value for key, value in table.items() if key in names}

    def _rule(self, rule: object, keys: list[str]) -> float | Tolerance:
        if isinstance(rule, dict) and set(rule) == {"scale"}:
            return self._scale(rule["scale"], keys)
        try:
            return parse_tolerance(rule)
        except ValueError as error:
            self._complain(keys, f"the tolerance of {quoted(keys[-1])} {error}")
            return 1.0

    def _scale(self, written: object, keys: list[str]) -> float:
        scale = to_number(written)
        if scale is None or not 0 < scale <= 1e6:
            self._complain(keys, f"scale must be a number above 0, not {quoted(written)}")
        return scale or 1.0

    def _complain(self, keys: list[str], problem: str) -> None:
        # tomllib keeps no positions, so look for each key of the path after the one before it.
        position = 0
        for key in keys:
            if found := re.compile(rf"^[^#\n]*?(?<![\w-]){re.escape(key)}(?![\w-])", re.M).search(self._text, position):
                position = found.start()
        line = self._text.count("\n", 0, position) + 1
        self._problems.append(printable(f"{self._path}:{line}: {problem}"))
