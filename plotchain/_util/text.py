"""Keeps text from users and models inert in terminals, tables and paths."""

import difflib
import hashlib
import re
from collections.abc import Iterable, Sequence

_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_LOG_COMMAND = re.compile(r"^[^\S\n]*+::|##(?=\w{0,20}\[)", re.MULTILINE)
_PLAIN_NAME = re.compile(r"[a-z0-9]([a-z0-9._-]{0,62}[a-z0-9])?")


def printable(text: object) -> str:
    """The text on one line, with control characters spelt out."""
    text = str(text)
    if not text.isprintable():
        text = "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
    return without_log_commands(text)


def without_log_commands(text: str) -> str:
    """CI services obey a log line that starts with `::`, or that holds `##[` or `##vso[`."""
    if "::" not in text and "##" not in text:
        return text
    return _LOG_COMMAND.sub(lambda found: f"{found[0][:-1]}\\x{ord(found[0][-1]):x}", text)


def clip(text: str, length: int) -> str:
    """Both ends of a long text: an answer usually comes last."""
    if len(text) <= length:
        return text
    half = length // 2
    return f"{text[:half]} [{len(text) - 2 * half} characters left out] {text[-half:]}"


def quoted(value: object) -> str:
    return clip(repr(value), 120)


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode(errors="surrogatepass") if isinstance(content, str) else content).hexdigest()


def safe_name(name: str) -> str:
    """A file name that every system accepts, and that differs for different names even where case is ignored."""
    if _PLAIN_NAME.fullmatch(name) and not _WINDOWS_DEVICE.match(name):
        return name
    slug = re.sub(r"[^A-Za-z0-9-]+", "_", name).strip("_-")[:55]
    return f"{slug or 'name'}~{sha256(name)[:8]}"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    known = sorted(set(choices))
    if close := difflib.get_close_matches(word[:200], known, n=1):
        return f"did you mean {close[0]!r}?"
    return f"choose from {clip(printable(', '.join(known)), 400)}"


def counted(number: int, noun: str) -> str:
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun[:-1]}ies" if noun.endswith("y") else f"{number:,} {noun}s"


def figure(value: float | None) -> str:
    return "null" if value is None else f"{value:.6g}"


def percent(rate: float | None) -> str:
    return "n/a" if rate is None else f"{rate:.1%}"


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows as lines of left-aligned columns."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
