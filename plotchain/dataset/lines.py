"""Turns one line of plotchain.jsonl, or an entry like it, into an item, and notes everything that is wrong with it."""

import re
import sys
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.reading import describe, parse_object, to_number
from plotchain._util.text import quoted, suggestion
from plotchain.dataset import formulas
from plotchain.dataset.curve_lines import OtherCurves, curve_keywords, described_curves
from plotchain.dataset.fields.curve import CurveField
from plotchain.dataset.fields.field import Field
from plotchain.dataset.fields.number import NumberField
from plotchain.dataset.folder import DatasetFolder
from plotchain.dataset.item import UNRATED, Item
from plotchain.dataset.prompt import prompt_for
from plotchain.dataset.tolerance import Tolerance, parse_tolerance
from plotchain.dataset.views import BadKey, View, read_view

_IMAGE_PATH = re.compile(r'"image_path"\s*:\s*"([^"]*)')
_SEPARATOR = re.compile(r"\\\\|\\/|\\(?!u[0-9a-fA-F]{4})")
_LONE_SURROGATE = re.compile(r"[\ud800-\udfff]")
_OPTIONAL_KEYS = ("type", "prompt", "generation", "difficulty", "derivations", "units", "comparison", "plot_params")
_KEYS = {"id", "image_path", "question", "ground_truth", "tolerances", "reads", *_OPTIONAL_KEYS}
_EMPTY: Mapping[str, Any] = {}
# A family's items have these in common, and one copy of them keeps large suites small.
_shared_units: Callable[[tuple[tuple[str, str], ...]], Mapping[str, str]] = lru_cache(maxsize=256)(dict)
_table_spelt: Callable[[str], dict[str, Any]] = lru_cache(maxsize=256)(lambda _: {})

Truths = dict[str, float | None]


class ItemReader:
    """Reading goes on after a problem, so that a user can fix them all in one pass."""

    def __init__(
        self,
        folder: DatasetFolder,
        *,
        decode_image: bool,
        key_names: Mapping[str, str] | None = None,
        tolerance_cells: Mapping[str, str] | None = None,
    ) -> None:
        """For an entry that was made from a table, `key_names` has the column of each key."""
        self.id = ""
        self.problems: list[str] = []
        self.notice: str | None = None
        self.subjects: dict[str, tuple[str, str | None]] = {}  # a problem's key, and the name in it that is at fault
        self._key_names = key_names or {}
        self._tolerance_cells = tolerance_cells or {}
        self._folder = folder
        self._decode_image = decode_image

    def read(self, line: str, line_number: int) -> Item | None:
        entry = self._parse(line)
        return None if entry is None else self.check(entry, line_number)

    def check(self, entry: dict[str, Any], line_number: int) -> Item | None:
        generation = self._table(entry, "generation")
        self.id = self._name("id", entry.get("id"))
        family = self._name("type", entry.get("type") or "plots")
        difficulty = self._name("difficulty", generation.get("difficulty") or entry.get("difficulty") or UNRATED)
        image, image_sha256, view = self._image(entry)
        truths = self._truth(entry)
        fields = self._fields(entry, generation, truths)
        question, prompt = self._wording(entry, fields)
        if entry.get("comparison") not in (None, "raw_floats"):
            self.problems.append(f'"comparison" can only be "raw_floats", not {quoted(entry["comparison"])}')
        unasked_truths = dict(truths)
        for name in {*(field.name for field in fields), *described_curves(entry)}:
            del unasked_truths[name]
        item = Item(
            id=self.id,
            family=family,
            difficulty=difficulty,
            image=image,
            image_sha256=image_sha256,
            question=question,
            prompt=prompt,
            asked=fields,
            unasked_truths=unasked_truths or _EMPTY,
            units=_shared_units(tuple((field.name, field.unit) for field in fields if field.unit)),
            params={sys.intern(name): value for name, value in self._table(entry, "plot_params").items()},
            generation=_shared_table(generation),
            reads=_reads(entry),
            raw_floats=entry.get("comparison") == "raw_floats",
            line=line_number,
            view=view,
        )
        return None if self.problems else item

    def _parse(self, line: str) -> dict[str, Any] | None:
        if len(line) > limits.LINE_CHARACTERS:
            self.problems.append(f"is longer than the limit of {limits.LINE_CHARACTERS:,} characters")
            return None
        # Typed as on Windows, "plots\new.png" would hold a line break, and "plots\a.png" would not be JSON.
        if (found := _IMAGE_PATH.search(line)) and "\\" in found[1]:
            line = line[: found.start(1)] + _SEPARATOR.sub("/", found[1]) + line[found.end(1) :]
        try:
            entry = parse_object(line, unique_keys=True)
        except ValueError as error:
            self.problems.append(f"{describe(error)} (each line holds one whole item)")
            return None
        for key in sorted(entry.keys() - _KEYS):
            # Other keys are the user's own, but a miswritten optional one would be dropped without a word.
            meant = key.strip().lower()
            if meant in _OPTIONAL_KEYS or f"{meant}s" in _OPTIONAL_KEYS:
                self.problems.append(f"unknown key {quoted(key)}; {suggestion(meant, _OPTIONAL_KEYS)}")
        return entry

    def _table(self, entry: dict[str, Any], key: str) -> dict[str, Any]:
        value = entry.get(key)
        if isinstance(value, dict):
            return value
        if value is not None:
            self.problems.append(f"{quoted(key)} must be an object, {{...}}, not {quoted(value)}")
        return {}

    def _name(self, key: str, value: object) -> str:
        name = str(value).strip() if type(value) in (str, int) else ""
        if not name or len(name) > limits.NAME_CHARACTERS or not _is_encodable(name):
            self._complain(key, value, f"a name of at most {limits.NAME_CHARACTERS} characters")
            return ""
        return sys.intern(name)

    def _complain(self, key: str, value: object, wanted: str) -> None:
        name = self._key_names.get(key, key)
        self._note(key, f'"{name}" is missing' if value is None else f'"{name}" must be {wanted}, not {quoted(value)}')

    def _note(self, key: str, problem: str, name: str | None = None) -> None:
        self.problems.append(problem)
        self.subjects[problem] = self._key_names.get(key, key), name

    def _image(self, entry: dict[str, Any]) -> tuple[Path, str, View | None]:
        written = entry.get("image_path")
        if not isinstance(written, str) or not written.strip():
            self._complain("image_path", written, "a path")
            return Path(), "", None
        try:
            path = self._folder.locate(written)
            return path, *read_view(path, entry, decode=self._decode_image)
        except BadKey as error:
            self._note(error.key, str(error))
        except ValueError as error:
            self._note("image_path", f"image {quoted(written)} {error}")
        return Path(), "", None

    def _truth(self, entry: dict[str, Any]) -> Truths:
        written = entry.get("ground_truth")
        if not isinstance(written, dict) or not written:
            self._complain("ground_truth", written, 'an object such as {"peak_v": 3.3}')
            return {}
        truth = {}
        curves = described_curves(entry)
        for name, value in written.items():
            number = to_number(value)
            if number is None and value is not None and name not in curves:
                hint = 'a curve needs its axes under "curves"' if _is_points(value) else "write it like 1234.5"
                self.problems.append(f"the truth of {quoted(name)} is no number: {quoted(value)}; {hint}")
            if not name.isprintable() or not 0 < len(name) <= limits.NAME_CHARACTERS:
                self._note("ground_truth", f"{quoted(name)} cannot be the name of a field", name)
            truth[sys.intern(name)] = None if value is None else number or 0.0
        return truth

    def _fields(self, entry: dict[str, Any], generation: dict[str, Any], truths: Truths) -> tuple[Field, ...]:
        """Gathers each field from the line's tables, which are all keyed by its name."""
        final, checkpoints = self._roles(generation, truths)
        is_checkpoint = dict.fromkeys(final, False) | dict.fromkeys(checkpoints, True)
        names = tuple(is_checkpoint)
        units = self._table(entry, "units")
        tolerances = self._tolerances(entry, [name for name in names if truths[name] is not None])
        curves = described_curves(entry)
        derivations = self._derivations(entry, names)
        periods = self._periods(entry, names)
        for name in sorted(curves.keys() & {*derivations, *periods, *_inputs_of(derivations)} if curves else ()):
            self.problems.append(f"{quoted(name)} is a curve, so it can have no period and be part of no derivation")
        reads = _reads(entry)
        raw_floats = entry.get("comparison") == "raw_floats"
        fields: list[Field] = []
        for name in names:
            shared: dict[str, Any] = {
                "name": name,
                "unit": sys.intern(str(units.get(name) or "")),
                "checkpoint": is_checkpoint[name],
                "plotread": tolerances["plotread"].get(name),
                "strict": tolerances["strict"].get(name),
                "tolerance_cell": self._tolerance_cells.get(name, ""),
            }
            if name in curves:
                try:
                    own = curve_keywords(entry["ground_truth"][name], curves[name])
                    fields.append(CurveField(**shared, **own, others=OtherCurves(entry, name)))
                except ValueError as error:
                    self._note("ground_truth", f"the curve {quoted(name)} {error}", name)
                continue
            number = NumberField(
                **shared,
                truth=truths[name],
                derivation=derivations.get(name),
                period=periods.get(name),
                raw_floats=raw_floats,
                read=reads[name] if isinstance(reads.get(name), dict) else None,
            )
            fields.append(number)
        return tuple(fields)

    def _roles(self, generation: dict[str, Any], truth: Truths) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The names of the final fields, and those of the checkpoints."""
        final = self._listed(generation, "final_fields", truth)
        checkpoints = self._listed(generation, "checkpoint_fields", truth)
        if checkpoints is None:
            checkpoints = tuple(name for name in truth if name.startswith("cp_") and name not in (final or ()))
        if final is None:
            final = tuple(name for name in truth if name not in checkpoints)
        if truth and not final and not self.problems:
            self.problems.append("has no final field; a name that starts with cp_ is a checkpoint")
        if both := set(final).intersection(checkpoints):
            self.problems.append(f"{quoted(min(both))} is both a final field and a checkpoint")
        return final, checkpoints

    def _listed(self, generation: dict[str, Any], key: str, truth: Truths) -> tuple[str, ...] | None:
        names = generation.get(key)
        if names is None or not truth:
            return None
        if not isinstance(names, list) or not set(map(type, names)) <= {str}:
            self._complain(key, names, "a list of field names")
            return None
        known = []
        for name in dict.fromkeys(names):
            if name in truth:
                known.append(sys.intern(name))
            else:
                self.problems.append(f'"{key}" names {quoted(name)}, which has no truth; {suggestion(name, truth)}')
        return tuple(known)

    def _wording(self, entry: dict[str, Any], fields: tuple[Field, ...]) -> tuple[str, str]:
        question, prompt = entry.get("question"), entry.get("prompt")
        key, given = ("question", question) if prompt in (None, "") else ("prompt", prompt)
        if not isinstance(given, str) or not given.strip() or not _is_encodable(given):
            self._complain(key, given, "text")
            return "", ""
        question = question if isinstance(question, str) else ""
        # A family's items share their wording, and one copy of it keeps large suites small.
        return sys.intern(question), sys.intern(prompt or prompt_for(question, fields))

    def _tolerances(self, entry: dict[str, Any], fields: list[str]) -> dict[str, dict[str, Tolerance]]:
        """`fields` are those with a number for a truth: an absent value needs no tolerance."""
        written = self._table(entry, "tolerances")
        if not written.keys() & {"plotread", "strict"}:
            written = {"plotread": written}
        for policy in written.keys() - {"plotread", "strict"}:
            self.problems.append(f'"tolerances" has an unknown policy {quoted(policy)}; use plotread or strict')
        tolerances: dict[str, dict[str, Tolerance]] = {"plotread": {}, "strict": {}}
        lacking = []
        for policy, parsed in tolerances.items():
            table = self._table(written, policy)
            for name in fields:
                if name in table:
                    try:
                        parsed[name] = parse_tolerance(table[name])
                    except ValueError as error:
                        self.problems.append(f"the {policy} tolerance of {quoted(name)} {error}")
                elif policy == "plotread":
                    lacking.append(name)
        if lacking:
            self.problems.append(f"no tolerance for {', '.join(map(quoted, lacking))}; give [absolute, relative]")
        return tolerances

    def _derivations(self, entry: dict[str, Any], fields: tuple[str, ...]) -> dict[str, str]:
        derivations = {name: sys.intern(str(formula)) for name, formula in self._table(entry, "derivations").items()}
        for name, formula in derivations.items():
            try:
                used = formulas.inputs(formula)
            except ValueError as error:
                self.problems.append(f"the derivation of {quoted(name)} {error}")
                continue
            if name in used:
                self.problems.append(f"the derivation of {quoted(name)} uses that field itself")
            for unknown in (field for field in (name, *used) if fields and field not in fields):
                self.problems.append(f"a derivation names {quoted(unknown)}, no field; {suggestion(unknown, fields)}")
        return derivations

    def _periods(self, entry: dict[str, Any], fields: tuple[str, ...]) -> dict[str, float]:
        written = entry.get("period")
        if not isinstance(written, dict):
            # Not refused, since it may be a key of the user's own, such as a signal's period.
            if written is not None or "periods" in entry:
                self.notice = 'no value wraps; to make one wrap, write "period": {"its_field": 360}'
            return {}
        periods = {}
        for name, value in written.items():
            period = to_number(value)
            if fields and name not in fields:
                self.problems.append(f'"period" names {quoted(name)}, no field; {suggestion(name, fields)}')
            elif period is not None and period > 0:
                periods[name] = period
            elif value is not None:
                self.problems.append(f"the period of {quoted(name)} must be a number above 0, not {quoted(value)}")
        return periods


def _is_points(value: object) -> bool:
    return isinstance(value, list) and any(isinstance(point, list) for point in value)


def _inputs_of(derivations: Mapping[str, str]) -> set[str]:
    return {word for formula in derivations.values() for word in re.findall(r"\w+", formula)}


def _reads(entry: dict[str, Any]) -> Mapping[str, Any]:
    reads = entry.get("reads")
    return reads if isinstance(reads, dict) else _EMPTY


def _shared_table(table: dict[str, Any]) -> Mapping[str, Any]:
    """The one copy of all the tables that are equal to this one."""
    shared = _table_spelt(repr(table))
    shared.update(table)
    return shared


def _is_encodable(text: str) -> bool:
    return text.isascii() or not _LONE_SURROGATE.search(text)
