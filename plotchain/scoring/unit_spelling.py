"""Tells whether two spellings mean the same unit. Nothing is converted: kHz is not Hz, and MV is not mV."""

import re
import unicodedata
from functools import lru_cache

# Symbols with their powers, such as (("rad", 1), ("s", -1)).
Unit = tuple[tuple[str, int], ...]


def _table(text: str) -> dict[str, list[str]]:
    return {symbol: names for symbol, *names in map(str.split, text.split(","))}


_PREFIXES = _table("p pico, n nano, μ micro, m milli, c centi, k kilo, M mega, G giga, T tera")
_PREFIXED = _table(
    "Hz hertz, V volt, A amp ampere, s sec second, m meter metre, Pa pascal, W watt, Ω ohm, N newton, J joule, "
    "g gram, L l liter litre, F farad, H henry, K kelvin, S siemens, T tesla, rad radian, bar, mol mole, eV, Wh, Ah"
)
_UNPREFIXED = _table(
    "dB decibel, dBm, dBV, dBi, dBc, dBFS, deg ° degree, % percent pct percentage, rpm, min minute, h hr hour, day, "
    "dec decade, oct octave, cycle, psi, ksi, ppm, ft foot feet, inch, lb, °C degc celsius, °F degf fahrenheit, "
    "year yr, px pixel, rev revolution"
)
_BASES = {prefix + base: base for prefix in _PREFIXES for base in _PREFIXED}
_SYMBOLS = {*_PREFIXED, *_UNPREFIXED, *_BASES}
_NAMES = {
    name + plural: symbol
    for symbol, names in (_PREFIXED | _UNPREFIXED).items()
    for name in ([symbol.lower()] if len(symbol) > 2 else []) + names
    for plural in (("", "s") if len(name) > 1 else ("",))
} | {
    word + name + plural: prefix + base
    for prefix, (word,) in _PREFIXES.items()
    for base, names in _PREFIXED.items()
    for name in names
    for plural in ("", "s")
}
_LOWER_CASE = {base.lower(): base for base in _PREFIXED} | {"s": "s"}
_UNPREFIXED_LOWER_CASE = {symbol.lower(): symbol for symbol in _UNPREFIXED}
# Without capitals, "m" is milli, but for these.
_BY_CUSTOM = {"mhz": "MHz", "mpa": "MPa", "mev": "MeV", "mw": "mW or MW", "mohm": "mΩ or MΩ", "mohms": "mΩ or MΩ"}
_PHRASES = (
    (r"\^ ?°|º", "°"),
    (r"(?i:(?:°|deg(?:rees?)?) ?(?:(c)(?:elsius)?|(f)(?:ahrenheit)?))\b", r"deg\1\2"),
    (r"(?i:\bper ?cent\b)", "%"),
    (r"(?i:\bper\b)", "/"),
    (r"(?i:\br(?:ev(?:olution)?s?)? ?/ ?min(?:ute)?\b)", "rpm"),
    (r"(?i:\bcubic ([a-z]++))", r"\g<1>3"),
    (r"(?i:\bsquare ([a-z]++))", r"\g<1>2"),
    (r"\b([kmM]?N)m\b", r"\1 m"),
    (r"μ ", "μ"),
)
_FACTOR = re.compile(r"(/)|([^\s\d/·⋅*.^-]++)(?:\^?(-?\d))?|(\d++)")
_JOINED_SUFFIXES = {"m3h": "m3/h", "m3s": "m3/s", "kmh": "km/h", "mps": "m/s", "n_m": "N m", "deg_c": "°C", "c": "°C"}
_SHORT_RATIOS = ("m_s", "m_s2", "l_min", "l_s", "v_v", "v_s", "v_m", "n_mm", "w_m2", "g_l")
_LONGEST = 60


@lru_cache(maxsize=1024)
def _unit(text: str) -> Unit:
    text = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    for phrase, short in _PHRASES:
        text = re.sub(phrase, short, text)
    factors, sign = [], 1
    for slash, word, power, digits in _FACTOR.findall(text):
        if slash:
            sign = -1
        elif word:
            factors.append((_symbol(word), sign * int(power or 1)))
        elif digits != "1" or not text.replace(" ", "").startswith("1/"):
            factors.append((digits, sign))
    return tuple(sorted(factors))


def unit_of(text: str) -> Unit:
    return _unit(text) if len(text) <= _LONGEST else ((text, 1),)


def is_unit(text: str) -> bool:
    unit = unit_of(text)
    return bool(unit) and all(symbol in _SYMBOLS for symbol, _ in unit)


def without_prefixes(unit: Unit) -> Unit:
    return tuple(sorted((_BASES.get(symbol, symbol), power) for symbol, power in unit))


def _symbol(word: str) -> str:
    lower = word.lower()
    if word in _SYMBOLS:
        return word
    if known := _NAMES.get(lower) or _UNPREFIXED_LOWER_CASE.get(lower) or _LOWER_CASE.get(lower):
        return known
    if word in _BY_CUSTOM:
        return _BY_CUSTOM[word]
    prefix = {"u": "μ", "K": "k", "g": "G"}.get(word[0], word[0])
    base = _LOWER_CASE.get(lower[1:]) or _NAMES.get(lower[1:])
    if prefix in _PREFIXES and base in _PREFIXED:
        return f"{prefix}{base}"
    return lower.removesuffix("s") if len(word) > 4 else word


def split_name(name: str) -> tuple[str, frozenset[Unit]]:
    """A field's name without its unit, and what that unit may be: `gain_db`, `phase_deg_at_fc`, `Speed (m/s)`."""
    if (bracket := re.fullmatch(r"(.+?)\s?[(\[](.+)[)\]]", name)) and is_unit(bracket[2]):
        return bracket[1], frozenset({unit_of(bracket[2])})
    if "_at_" in name and (units := split_name(name.partition("_at_")[0])[1]):
        return name, units
    words = re.split(r"[_\s-]", name.lower() if name.isupper() else name)
    if len(words) == 1:
        words = re.split(r"(?<=[a-z]{3})(?=[A-Z])", name, maxsplit=1)
    if words[0] in ("percent", "pct"):
        return name, frozenset({unit_of("%")})
    for count in (3, 2, 1):
        if len(words) > count and (spelling := _suffix_unit(words[-count:])):
            if words[-count - 1] == "per":
                break
            # In a name without capitals, these are newton metres as often as nanometres.
            spellings = (spelling, "N m") if spelling == "nm" else (spelling,)
            return "_".join(words[:-count]), frozenset(map(unit_of, spellings))
    return name, frozenset()


def _suffix_unit(words: list[str]) -> str | None:
    joined = "_".join(words)
    if joined in _JOINED_SUFFIXES:
        return _JOINED_SUFFIXES[joined]
    if len(words) == 3 and words[1] != "per":
        return None
    # In `pole_a_hz` and `f_min_hz`, the word before the unit is no unit.
    if len(words) == 2 and (len(words[0]) == 1 or words[0] in ("min", "amp", "second")) and joined not in _SHORT_RATIOS:
        return None
    parts = words[::2] if len(words) == 3 else words
    return "/".join(parts) if all(map(is_unit, parts)) else None
