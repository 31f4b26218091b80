"""Reads text and JSON as people and their editors save them."""

import codecs
import json
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted

DECIMAL = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
_DECIMAL = re.compile(DECIMAL, re.ASCII)
_NOT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]++', re.DOTALL)
_BOM = "\ufeff"

LFS_POINTER = "is a Git LFS pointer, not the file itself; run `git lfs pull`, or in CI check out with `lfs: true`"


def is_lfs_pointer(content: bytes) -> bool:
    return content.startswith(b"version https://git-lfs.")


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > limits.TEXT_FILE_BYTES:
            raise PlotChainError(f"{path}: is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise PlotChainError(f"{path}: cannot read: {error.strerror}") from error
    if is_lfs_pointer(content):
        raise PlotChainError(f"{path}: {LFS_POINTER}")
    return content


def read_text(path: Path) -> str:
    """UTF-8, or UTF-16 with its byte-order mark, with any line ends."""
    content = read_bytes(path)
    encoding = "utf-16" if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8"
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PlotChainError(f"{path}:{line}: is not UTF-8 text; save the file as UTF-8") from error
    return text.lstrip(_BOM).replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Files joined by `cat` may have a byte-order mark on any of them."""
    for line_number, line in enumerate(read_text(path).split("\n"), start=1):
        if content := line.lstrip(_BOM).strip():
            yield line_number, content


def parse_object(text: str, *, unique_keys: bool = False) -> dict[str, Any]:
    """One JSON object, or a ValueError that says what is wrong."""
    if text.count("[") + text.count("{") > limits.NESTING_DEPTH:
        depth = 0
        for bracket in _NOT_BRACKETS.sub("", text):
            depth += 1 if bracket in "[{" else -1
            if depth > limits.NESTING_DEPTH:
                raise ValueError(f"is nested deeper than the limit of {limits.NESTING_DEPTH} levels")
    value = json.loads(text, object_pairs_hook=_without_repeats if unique_keys else None)
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object, {...}")
    return value


def describe(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return str(error)


def read_object(path: Path, supported_format: int) -> dict[str, Any]:
    """A JSON file that PlotChain wrote, with its format number checked."""
    try:
        content = parse_object(read_text(path))
    except ValueError as error:
        raise PlotChainError(f"{path}:{getattr(error, 'lineno', 1)}: {describe(error)}") from error
    found = to_number(content.get("format"))
    if found is not None and found > supported_format:
        raise PlotChainError(f"{path}: has format {found:g}, which is newer than this PlotChain; upgrade it")
    if found != supported_format:
        raise PlotChainError(f'{path}: has no valid "format" number, so PlotChain did not write it')
    content["format"] = supported_format
    return content


def to_number(value: object) -> float | None:
    """A finite number, also one in quotes. "1,5" and "1,500" are ambiguous, so they are none."""
    if type(value) is float:
        return value if math.isfinite(value) else None
    if isinstance(value, str):
        value = value.strip().replace("−", "-")
        if not _DECIMAL.fullmatch(value):
            return None
    elif isinstance(value, bool) or not isinstance(value, int | float):
        return None
    try:
        number = float(value)
    except OverflowError:
        return None
    return number if math.isfinite(number) else None


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"gives the key {quoted(key)} twice")
        found[key] = value
    return found
