"""Rewrites typography, LaTeX, HTML and special tokens as the plain text that they would display.

Quotation marks and Markdown's emphasis stay: only the reader of objects knows whether they stand inside a string.
"""

import html
import re

_TYPOGRAPHY = str.maketrans(
    {chr(0xFF01 + offset): chr(0x21 + offset) for offset in range(94)}  # Full-width ASCII.
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212\u2796\ufe63\u02d7", "-")
    | dict.fromkeys("\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\u202a\u202b\u202c\u2066\u2067\u2068\u2069", "")
    | dict.fromkeys("\u3001\u060c\ufe50", ",")
    | dict.fromkeys("\u2236\ufe55", ":")
    | {"\u066b": ".", "\u2044": "/", "\u2215": "/", "…": "...", "\u2581": "_"}
)
_DASH_AS_MINUS = re.compile(r"\u2014(?=\.?\d)")
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#x[0-9a-fA-F]{1,5});")
_TOKEN = re.compile(r"<\|[^<>|\n]{1,40}+\|>|</?s>|<(?:start|end)_of_turn>|<turn\|>|<[eb]os>|\[END FINAL RESPONSE\]")
_STRUCK_OUT = re.compile(r"~~[^~]{1,400}+(?<!\s)~~(?![\d.+-])|<(del|s|strike)>[^<]{1,400}+</\1>")
_POWER_TAG = re.compile(r"<sup>([^<]{1,12})</sup>")
_TAG = re.compile(r"</?(?:b|i|u|em|strong|code|pre|span|mark|sub|p|div|br|tt)(?:\s[^<>]{0,200}+)?/?>")
_QUOTE_BLOCK = re.compile(r"^[ \t]*+(?:>[ \t]?)++", re.MULTILINE)

# A command has two backslashes inside a JSON string, and four if that was encoded again.
_SLASH = r"\\{1,4}+"
_STYLES = r"text(?:bf|it|tt|rm|sf|normal)?|math(?:rm|bf|it|tt|sf)|bm|boldsymbol|operatorname|mbox|underline|emph|num"
_STYLED = re.compile(rf"{_SLASH}(?:{_STYLES})\s?\{{([^{{}}]*+)\}}")
# A box around keys lends its braces to the object.
_BOXED = re.compile(rf"{_SLASH}(?:boxed|fbox)\s?\{{([^{{}}:]*+)\}}")
_PAIRED = re.compile(rf"{_SLASH}(?:[dt]?(frac)|SI|qty)\{{([^{{}}]*+)\}}\{{([^{{}}]*+)\}}")
_GROUPED = re.compile(r"(?<=[\^_])\{([^{}:]{1,20}+)\}|(?<=\d)\{([,.])\}")
_STYLE_LEVELS = 4
_LAYOUT = re.compile(rf"{_SLASH}(?:begin|end)\{{[a-z*]{{1,12}}\}}(?:\{{[lcr|]{{1,9}}\}})?|\\\\(?=\s)")
_SYMBOLS = (
    {"times": "×", "cdot": "·", "approx": "≈", "sim": "~", "simeq": "≈", "pm": "±", "circ": "°", "degree": "°"}
    | {"Omega": "Ω", "mu": "μ", "ldots": "...", "dots": "...", ",": "\u2009", "!": ""}
    | dict.fromkeys(("left", "right", "big", "Big", "bigl", "bigr", "displaystyle"), "")
    | dict.fromkeys(("quad", "qquad", " ", ";", ":", "(", ")", "[", "]"), " ")
    | {escaped: escaped for escaped in "{}_%$*~&-.+"}
)
_COMMAND = re.compile(rf"{_SLASH}([a-zA-Z]++|.)")


def plain_characters(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text if text.isascii() else _DASH_AS_MINUS.sub("-", text.translate(_TYPOGRAPHY))


def plain(text: str) -> str:
    text = plain_characters(text)
    if ">" in text or "~~" in text or "[END" in text:
        text = _POWER_TAG.sub(r"^\1", _STRUCK_OUT.sub(" ", text))
        text = _QUOTE_BLOCK.sub(_unquoted, _TAG.sub("", _TOKEN.sub(" ", text)))
    return _without_latex(text) if "\\" in text or "^{" in text or "{,}" in text else text


def _unquoted(marks: re.Match[str]) -> str:
    # Before a number, the mark may mean "more than".
    return marks[0] if re.match(r"[\d.+-]", marks.string[marks.end() : marks.end() + 1]) else ""


def _without_latex(text: str) -> str:
    text = _LAYOUT.sub(" ", text)
    for _ in range(_STYLE_LEVELS):
        before = text
        text = _BOXED.sub(r" \1 ", _STYLED.sub(r"\1", _GROUPED.sub(r"\1\2", text)))
        text = _PAIRED.sub(lambda pair: f" {pair[2]}{'/' if pair[1] else ' '}{pair[3]}", text)
        if text == before:
            break
    return _COMMAND.sub(lambda command: _SYMBOLS.get(command[1], command[0]), text)
