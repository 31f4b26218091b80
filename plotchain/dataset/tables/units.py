"""Relates the unit that follows a number in a cell to the unit of its row."""

import re

_POWERS = {"f": -15, "p": -12, "n": -9, "u": -6, "µ": -6, "m": -3, "c": -2, "": 0}
_POWERS |= {"h": 2, "k": 3, "K": 3, "M": 6, "G": 9, "T": 12}
_SYMBOLS = "Hz V A W Ω F H S C s m g L l N Nm Pa bar J eV Wh Ah VA var K T Wb rad mol bps bit Vpp Vrms Arms rpm cycles"
# What follows the first symbol is compared as it is. A power of that symbol would raise its prefix too.
_UNIT = re.compile(
    rf"(?P<prefix>[{''.join(_POWERS)}]??)(?P<symbol>{_SYMBOLS.replace(' ', '|')})(?P<rest>[/·⋅*].+| [A-Za-z].*|)"
)
_SPELLINGS = [(re.compile(r"(?i:ohms?)\b"), "Ω"), (re.compile(r"sec\b"), "s"), (re.compile(r"deg(rees?)?\b ?|º"), "°")]
_PREFIX_NAMES = {"": "", "nano": "n", "micro": "µ", "milli": "m", "centi": "c", "kilo": "k", "mega": "M", "giga": "G"}
_UNIT_NAMES = {
    "volt": "V",
    "amp": "A",
    "ampere": "A",
    "watt": "W",
    "hertz": "Hz",
    "second": "s",
    "minute": "min",
    "hour": "h",
    "metre": "m",
    "meter": "m",
    "gram": "g",
    "newton": "N",
    "pascal": "Pa",
    "decibel": "dB",
}
_IN_WORDS = re.compile(f"(?P<prefix>{'|'.join(_PREFIX_NAMES)})(?P<name>{'|'.join(_UNIT_NAMES)})s?")
_TEMPERATURES = ("°C", "°F")
# Beside other units, a lone m, K, G or T may well be metres, minutes, kelvins, gauss or teslas.
_LONE_PREFIXES = dict.fromkeys(("Hz", "V", "A", "W", "Ω", "F", "H"), "pnuµmkKMG")
_LONE_PREFIXES |= {"s": "pnuµ", "rpm": "k", "cycles": "kM"}
_WITHOUT_PREFIX = ("dB", "dBm", "dBc", "dBi", "°", "°C", "°F", "min", "ppm", "psi")


def is_unmistakable_unit(written: str) -> bool:
    """Whether this can only be a unit. A lone m or K may also be the prefix of one that was left out."""
    written = _respelt(written)
    if written in _POWERS or re.search(r"[\d ]", written):
        return False
    return written in _WITHOUT_PREFIX or _UNIT.fullmatch(written) is not None


def power_between(written: str, unit: str) -> int | None:
    """The power of ten that converts a number in the `written` unit to the row's `unit`, if there is exactly one."""
    written = _respelt(written)
    unit = _respelt(unit)
    if written == unit or (written == "°" and unit in _TEMPERATURES):
        return 0
    target = _UNIT.fullmatch(unit)
    if not target:
        return None
    source = _UNIT.fullmatch("Ω" if written == "R" else written)
    if source and source["symbol"] == target["symbol"] and source["rest"] == target["rest"]:
        return _POWERS[source["prefix"]] - _POWERS[target["prefix"]]
    if len(written) != 1 or written not in _LONE_PREFIXES.get(target["symbol"], ""):
        return None
    if not target["prefix"]:
        return _POWERS[written]
    return 0 if _POWERS[written] == _POWERS[target["prefix"]] else None


def takes_letter_codes(unit: str) -> bool:
    """Whether a value in this unit may be written as on a circuit diagram, such as 4k7 or 3V3."""
    found = _UNIT.fullmatch(_respelt(unit))
    return found is not None and found["symbol"] in _LONE_PREFIXES


def _respelt(unit: str) -> str:
    if words := _IN_WORDS.fullmatch(unit.lower()):
        return _PREFIX_NAMES[words["prefix"]] + _UNIT_NAMES[words["name"]]
    for spelling, symbol in _SPELLINGS:
        unit = spelling.sub(symbol, unit)
    return unit.replace(" Ω", "Ω")
