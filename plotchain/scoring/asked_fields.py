"""The fields that a reply should answer, under any spelling of their keys, and the unit of each."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from enum import IntEnum

from plotchain._util import limits
from plotchain.scoring.markup import plain
from plotchain.scoring.unit_spelling import Unit, is_unit, split_name, unit_of, without_prefixes

_SEPARATORS = r"""[\s_\-./\\()\[\]{},:*`$"]"""
_BETWEEN_DIGITS = re.compile(rf"(?<=\d){_SEPARATORS}++(?=\d)")
_SEPARATOR = re.compile(_SEPARATORS)
_UNIT_KEY = re.compile(r"units?(?:of)?(.+)|(.+?)units?")
_NO_UNIT = ("", "-", "1", "none", "null", "n/a", "unitless", "dimensionless", "ratio")


class Fit(IntEnum):
    DOUBTFUL = 0  # Meant for the field, but perhaps in another unit or for its near namesake.
    RESPELLED = 1
    EXACT = 2


def _letters(key: str) -> str:
    """The key without separators. `t_1_5` and `t_15` stay apart."""
    return _SEPARATOR.sub("", _BETWEEN_DIGITS.sub("|", unicodedata.normalize("NFKC", key)))


def folded(key: str) -> str:
    return _letters(key).casefold()


_LIKENESSES: tuple[Callable[[str], str], ...] = (str.strip, lambda key: key.strip().casefold(), _letters)


class AskedFields:
    def __init__(self, names: tuple[str, ...], units: Mapping[str, str], curves: Mapping[str, str]) -> None:
        """`curves` has the unit of x for each field that is a curve."""
        self.names = frozenset(names)
        self.curves = curves
        self.words = frozenset(word for name in names for word in words_of(name))
        self._written = {name: plain(name) for name in names}
        self._units: dict[str, frozenset[Unit]] = {}
        self._by_spelling: dict[str, list[str]] = {}
        self._by_stem: dict[str, list[str]] = {}
        for name, written in self._written.items():
            stem, from_name = split_name(written)
            self._units[name] = frozenset({unit_of(plain(units[name]))}) if units.get(name) else from_name
            self._by_spelling.setdefault(folded(written), []).append(name)
            self._by_stem.setdefault(folded(stem), []).append(name)

    def named_by(self, key: str) -> tuple[list[str], Fit]:
        if len(key) > 2 * limits.NAME_CHARACTERS:
            return [], Fit.DOUBTFUL
        names = self._by_spelling.get(folded(key), [])
        if len(exact := [name for name in names if self._written[name] == key]) == 1:
            return exact, Fit.EXACT
        if len(names) == 1:
            return names, Fit.DOUBTFUL if self._swaps_milli_and_mega(key, names[0]) else Fit.RESPELLED
        if names:
            alike = [[name for name in names if like(self._written[name]) == like(key)] for like in _LIKENESSES]
            closest = alike[0] or list(dict.fromkeys(alike[1] + alike[2]))
            return (closest, Fit.RESPELLED) if len(closest) == 1 else (names, Fit.DOUBTFUL)
        stem, units = split_name(key)
        names = self._by_stem.get(folded(stem), [])
        # `cutoff_hertz` and `cutoff_hz (Hz)` say the asked unit, and `cutoff_khz` and `cutoff` do not.
        names = names or (self._by_spelling.get(folded(stem), []) if units else [])
        return names, Fit.RESPELLED if len(names) == 1 and units & self._units[names[0]] else Fit.DOUBTFUL

    def unit_named_by(self, key: str) -> list[str]:
        """The fields whose unit a key such as `cutoff_unit` gives."""
        found = _UNIT_KEY.fullmatch(folded(key[: 2 * limits.NAME_CHARACTERS]))
        subject = (found[1] or found[2]) if found else ""
        return self._by_spelling.get(subject) or self._by_stem.get(subject, [])

    def units(self, name: str) -> frozenset[Unit]:
        return self._units[name]

    def x_units(self, name: str) -> frozenset[Unit]:
        return frozenset({unit_of(plain(self.curves[name]))} if self.curves[name] else ())

    def is_own_unit(self, name: str, text: str) -> bool:
        return unit_of(text) in self._units[name]

    def is_other_unit(self, name: str, text: str) -> bool:
        return bool(self._units[name]) and is_unit(text) and not self.is_own_unit(name, text)

    def measures(self, name: str, text: str) -> bool:
        """Whether the text is the field's unit, with any prefix."""
        return without_prefixes(unit_of(text)) in map(without_prefixes, self._units[name])

    def allows_unit(self, name: str, text: str) -> bool:
        return text.strip().lower() in _NO_UNIT or self.is_own_unit(name, text)

    def _swaps_milli_and_mega(self, key: str, name: str) -> bool:
        suffix = re.search(r"[\s_(\[]([mM][A-ZΩ][a-z]?)[)\]]?$", key)
        return suffix is not None and not key.isupper() and self.is_other_unit(name, suffix[1])


def words_of(text: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]++|[A-Z]++|±|[^\W\d_a-zA-Z]++", text)]
