"""Reads text and JSON as people and their editors save them."""

import json
import math
import re
import stat
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from plotchain._util import limits
from plotchain._util.errors import PlotChainError
from plotchain._util.text import quoted

DECIMAL = r"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?"
_DECIMAL = re.compile(DECIMAL, re.ASCII)
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_DEPTH_CHANGE = dict.fromkeys(b"[{", 1) | dict.fromkeys(b"]}", -1)
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in _DEPTH_CHANGE)
_BOM = "\ufeff"
_VISIBLE = re.compile(rf"[^\s{_BOM}]")

LFS_POINTER = "is a Git LFS pointer, not the file itself; run `git lfs pull`, or in CI check out with `lfs: true`"


def is_lfs_pointer(content: bytes) -> bool:
    return content.startswith(b"version https://git-lfs.")


def read_bytes(path: Path) -> bytes:
    """The content of a regular file. A device or a pipe might never end, so it is not even opened."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
            raise PlotChainError(f"{path}: cannot read: it is {kind}, not a regular file")
        if status.st_size > limits.TEXT_FILE_BYTES:
            raise PlotChainError(f"{path}: is over the limit of {limits.TEXT_FILE_BYTES:,} bytes")
        content = path.read_bytes()
    except OSError as error:
        raise PlotChainError(f"{path}: cannot read: {error.strerror}") from error
    if is_lfs_pointer(content):
        raise PlotChainError(f"{path}: {LFS_POINTER}")
    return content


def read_text(path: Path) -> str:
    """The text of a Unicode file, with any line ends. Any other encoding would be a guess, and is refused."""
    content = read_bytes(path)
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise PlotChainError(f"{path}:{line}: is not UTF-8 text; save the file as UTF-8") from error
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip(_BOM)


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines that are not blank. Files joined by `cat` may have a byte-order mark on any of them."""
    text = read_text(path) + "\n"
    line_number = 1
    end = 0
    # One line at a time: the lines of a large dataset, all held at once, would leave the process as much larger.
    while first := _VISIBLE.search(text, end):
        line_number += text.count("\n", end, first.start())
        end = text.index("\n", first.start())
        yield line_number, text[first.start() : end].rstrip()


def parse_object(text: str, *, unique_keys: bool = False) -> dict[str, Any]:
    """One JSON object, or a ValueError that says what is wrong."""
    if text.count("[") + text.count("{") > limits.NESTING_DEPTH:
        brackets = _STRING.sub("", text).encode(errors="ignore").translate(None, _NOT_BRACKETS)
        depths = accumulate(map(_DEPTH_CHANGE.__getitem__, brackets))
        if max(depths, default=0) > limits.NESTING_DEPTH:
            raise ValueError(f"is nested deeper than the limit of {limits.NESTING_DEPTH} levels")
    value = _UNIQUE_KEYS.decode(text) if unique_keys else json.loads(text)
    if not isinstance(value, dict):
        raise ValueError("must be a JSON object, {...}")
    return value


def describe(error: ValueError) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"is not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"
    return str(error)


def read_object(path: Path, supported_format: int) -> dict[str, Any]:
    """A JSON file that PlotChain wrote, in this format or an earlier one."""
    try:
        content = parse_object(read_text(path))
    except ValueError as error:
        raise PlotChainError(f"{path}:{getattr(error, 'lineno', 1)}: {describe(error)}") from error
    found = to_number(content.get("format"))
    if found is not None and found > supported_format:
        raise PlotChainError(f"{path}: has format {found:g}, which is newer than this PlotChain; upgrade it")
    if found not in range(1, supported_format + 1):
        raise PlotChainError(f'{path}: has no valid "format" number, so PlotChain did not write it')
    content["format"] = int(found or 0)
    return content


def to_number(value: object) -> float | None:
    """A finite number, also one in quotes. "1,5" and "1,500" are ambiguous, so they are none."""
    if type(value) is float:
        return value if math.isfinite(value) else None
    if type(value) is int and abs(value) <= sys.float_info.max:
        return float(value)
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
    found = dict(pairs)
    if len(found) < len(pairs):
        counts = Counter(key for key, _ in pairs)
        repeated = next(key for key in counts if counts[key] > 1)
        raise ValueError(f"gives the key {quoted(repeated)} twice")
    return found


_UNIQUE_KEYS = json.JSONDecoder(object_pairs_hook=_without_repeats)
