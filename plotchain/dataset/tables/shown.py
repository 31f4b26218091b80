"""What a workbook's cell shows, where its format says more than its stored value."""

import datetime
import re
from itertools import groupby

from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.utils.escape import unescape

from plotchain.dataset.tables.cells import Cell

_FORMAT_LITERAL = re.compile(r'"[^"]*"|\\.')
_FORMAT_SPACING = re.compile(r"[_*].|\[[^\]]*\]")
_FORMAT_LABEL = re.compile(r"(?:[0#?]\.?|General)([^0#?.@]+)$")
# `0.0,"k"` shows 4700 as 4.7k, so the stored number already has the prefix in it. A condition chooses among labels.
_SCALE_OR_CONDITION = re.compile(r",(?![0#?])|\[[<>=]")
_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WHOLE_POWER = re.compile(r"[-+−–]?[0-9]+")
_NO_POWER = re.compile(r"st|nd|rd|th|er|re|ème|TM|[^A-Za-z0-9]*")  # as in 2nd, or a sign such as ° or ®
_STRUCK = "is partly struck through; delete what no longer holds"


def cell_as_shown(value: object, number_format: str) -> Cell:
    if value is None:
        return Cell()
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Cell(str(value).removesuffix(" 00:00:00"), is_date=True)
    if isinstance(value, CellRichText):
        return Cell(_tidy(_with_powers(value)), problem=_STRUCK if _is_partly_struck(value) else None)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return Cell(_tidy(str(value)))
    shown = _FORMAT_SPACING.sub("", number_format)
    if "%" in _FORMAT_LITERAL.sub("", shown):
        return Cell(f"{value * 100:.15g}%", is_number=True)
    digits = repr(value).removesuffix(".0")
    if "%" in shown:
        return Cell(f"{digits}%", is_number=True)
    label = _FORMAT_LABEL.search(shown.split(";")[0])
    if not label or _SCALE_OR_CONDITION.search(number_format):
        return Cell(digits, is_number=True)
    return Cell(digits, is_number=True, label=re.sub(r'["\\]', "", label[1]).strip())


def _tidy(text: str) -> str:
    return re.sub(r"\r\n?", "\n", unescape(text)).strip()


def _with_powers(rich: CellRichText) -> str:
    """Plain text in which raised or lowered digits do not join the number before them."""
    text = ""
    for position, runs in groupby(rich, _position):
        part = "".join(map(str, runs))
        if position == "superscript" and part.strip():
            part = part.replace(part.strip(), _raised(part.strip()))
        elif position == "subscript" and text[-1:].isdigit():
            part = part.translate(_LOWERED)
        text += part
    return text


def _position(run: str | TextBlock) -> str | None:
    return run.font.vertAlign if isinstance(run, TextBlock) else None


def _raised(text: str) -> str:
    if _WHOLE_POWER.fullmatch(text):
        return text.translate(_RAISED)
    if text == "o":
        return "°"
    return text if _NO_POWER.fullmatch(text) else f"^({text})"


def _is_partly_struck(rich: CellRichText) -> bool:
    struck = {isinstance(run, TextBlock) and bool(run.font.strike) for run in rich if str(run).strip()}
    return len(struck) > 1
