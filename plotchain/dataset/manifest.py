"""A dataset's manifest: its format number, its origin and the SHA-256 of each file."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import LFS_POINTER, is_lfs_pointer, read_object, read_text
from plotchain._util.text import printable, sha256

FORMAT = 1
MANIFEST = "manifest.json"


def write_manifest(root: Path, **facts: Any) -> None:
    names = sorted(path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file())
    checksums = {name: _file_sha256(root / name) for name in names if name != MANIFEST}
    content = json.dumps({"format": FORMAT, **facts, "files": checksums}, indent=1)
    (root / MANIFEST).write_bytes(f"{content}\n".encode())


def read_manifest(root: Path) -> dict[str, Any] | None:
    if not (root / MANIFEST).exists():
        return None
    manifest = read_object(root / MANIFEST, FORMAT)
    if not isinstance(manifest.get("files"), dict):
        raise PlotChainError(f'{root / MANIFEST}: has no "files" table of checksums')
    return manifest


def checksum_problems(root: Path, known: Mapping[str, str] | None = None) -> list[str]:
    """One line per file that differs from the manifest. `known` has the digests of files that were read already."""
    manifest = read_manifest(root)
    problems = []
    for name, expected in manifest["files"].items() if manifest else ():
        if known and known.get(name) == expected:
            continue
        path = root / name
        if not (path.is_file() and path.resolve().is_relative_to(root.resolve())):
            problems.append(printable(f"{path}: is listed in {MANIFEST} but is not in the folder"))
        elif _file_sha256(path) == expected:
            continue
        elif _holds_lfs_pointer(path):
            problems.append(printable(f"{path}: {LFS_POINTER}"))
        elif not _same_text(path, expected):
            problems.append(printable(f"{path}: does not match its checksum in {MANIFEST}"))
    return problems


def _holds_lfs_pointer(path: Path) -> bool:
    with path.open("rb") as stream:
        return is_lfs_pointer(stream.read(100))


def _same_text(path: Path, expected: str) -> bool:
    """Git and editors change line ends and add byte-order marks, which changes no item."""
    if path.suffix != ".jsonl":
        return False
    return sha256("".join(f"{line}\n" for line in read_text(path).split("\n") if line.strip())) == expected


def _file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
