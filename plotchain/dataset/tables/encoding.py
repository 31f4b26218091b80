"""Turns a table's bytes into text. Spreadsheets still save CSV in the encoding of their country."""

import math
import re
from itertools import islice
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from plotchain._util.errors import PlotChainError
from plotchain._util.text import clip, printable

# On a short file no detector can tell the other encodings apart, so it is offered only the usual ones.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
_ACCENTED_WORD = re.compile(r"(?<![A-Za-z])[A-Za-z]*+[^\x00-\x7f](?:[A-Za-z]|[^\x00-\x7f])*+")
_WORDS_SHOWN = 12


def decode_table(path: Path, content: bytes) -> tuple[str, list[str]]:
    """The text, and a notice if the file is not Unicode, since its accented words may then have been misread."""
    # By default the library takes engineers' symbols for noise: it rejects them, or prefers their garbled reading.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = max(filter(_is_possible, matches), key=_is_certain, default=None)
    if match is None:
        raise PlotChainError(f"{path}: is not UTF-8, UTF-16 or Windows-1252 text; save the file as CSV UTF-8")
    text = str(match)
    if match.encoding != "cp1252" or text.isascii():
        return text, []
    found = islice(_ACCENTED_WORD.finditer(text), 100 * _WORDS_SHOWN)
    words = list(dict.fromkeys(clip(word[0], 60) for word in found))
    shown = ", ".join(words[:_WORDS_SHOWN]) + (" and more" if words[_WORDS_SHOWN:] else "")
    notice = (
        f"{path}: is not Unicode, and was read as Windows-1252, which gives these words: {shown}. "
        "If any is wrong, save the file as CSV UTF-8"
    )
    return text, [printable(notice)]


def _is_possible(match: CharsetMatch) -> bool:
    """Almost any bytes are valid UTF-16, but a header in it has zeros."""
    return "utf_16" not in match.encoding or 0 in match.raw


def _is_certain(match: CharsetMatch) -> bool:
    """Whether the file can be nothing else. Only UTF-16 is ever valid UTF-8 by chance, and then it has zeros."""
    return match.bom or (match.encoding == "utf_8" and 0 not in match.raw[:2])
