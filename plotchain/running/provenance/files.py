"""Digests of files, folders and `--fingerprint` values."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from plotchain._util.errors import PlotChainError
from plotchain._util.text import printable, quoted, sha256

FILE_KEY = "file:"
_LARGEST_TEXT_BYTES = 10_000_000
_LIKE_A_PATH = re.compile(r"[.~]*[/\\]|[^\s@]*\.[A-Za-z]\w{1,11}$")


class Fingerprint(NamedTuple):
    """`files` has those among the digests that a later run can check by itself, by their key in a cassette."""

    digests: list[str]
    files: dict[str, str]
    notices: list[str]


def read_fingerprint(values: Sequence[str], cassettes: Path) -> Fingerprint:
    digests = set()
    files = {}
    notices = []
    for value in values:
        path = Path(os.path.expanduser(value))
        if not os.path.exists(path):
            digests.add(sha256(value)[:16])
            if _LIKE_A_PATH.match(value):
                notices.append(f"--fingerprint {quoted(value)} is no file or folder, so it counts as text")
            continue
        if cassettes.resolve().is_relative_to(path.resolve()):
            raise PlotChainError(
                printable(f"--fingerprint={value} holds the cassettes, so every reply would change it")
            )
        digest = path_digest(path)
        digests.add(digest)
        if path.resolve().is_relative_to(Path.cwd()):
            files[file_key(path)] = digest
    return Fingerprint(sorted(digests), files, notices)


def file_key(path: Path) -> str:
    return FILE_KEY + Path(os.path.relpath(path.resolve())).as_posix()


def path_digest(path: Path) -> str:
    """Of a file's content, or of the names and contents in a folder. Hidden files and Python's caches do not count."""
    try:
        if not path.is_dir():
            return _file_digest(path)
        listed = []
        for folder, subfolders, names in os.walk(path, followlinks=True):
            subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "__pycache__"]
            for file in (Path(folder, name) for name in names if not name.startswith(".")):
                listed.append(f"{file.relative_to(path).as_posix()} {_file_digest(file)}")
    except OSError as error:
        raise PlotChainError(printable(f"{error.filename}: cannot read: {error.strerror}")) from error
    return sha256("\n".join(sorted(listed)))[:16]


def _file_digest(path: Path) -> str:
    if not path.is_file():
        raise PlotChainError(printable(f"{path}: is not a regular file, so it has no digest"))
    if path.stat().st_size <= _LARGEST_TEXT_BYTES:
        return sha256(path.read_bytes().replace(b"\r\n", b"\n"))[:16]  # Git changes line ends between systems.
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
