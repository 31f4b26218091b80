"""A dataset's manifest: its format number, its origin and the SHA-256 of each file."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from plotchain._util.errors import PlotChainError
from plotchain._util.reading import LFS_POINTER, is_lfs_pointer, read_object, read_text
from plotchain._util.text import printable, sha256
from plotchain.dataset import images
from plotchain.dataset.folder import DatasetFolder

FORMAT = 1
MANIFEST = "manifest.json"
PUBLIC_SEED = 0  # that of the frozen suites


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
    """Gives a line for each file that differs from the manifest.

    `known` has the digests of the pictures that were read already. Nothing vouches for one that the manifest does not
    list, so it is decoded, as it would be without a manifest.
    """
    manifest = read_manifest(root)
    if manifest is None:
        return []
    listed = manifest["files"]
    known = known or {}
    unconfirmed = [name for name in listed if name not in known or known[name] != listed[name]]
    folder = DatasetFolder(root)
    problems = {name: _difference(folder, name, listed[name]) for name in unconfirmed}
    problems |= {name: _damage(root / name) for name in known if name not in listed}
    return [printable(f"{root / name}: {problem}") for name, problem in problems.items() if problem]


def _difference(folder: DatasetFolder, name: str, expected: str) -> str | None:
    try:
        path = folder.locate(name)
    except ValueError:
        return f"is listed in {MANIFEST} but is not in the folder"
    if _file_sha256(path) == expected:
        return None
    if _holds_lfs_pointer(path):
        return LFS_POINTER
    if _same_text(path, expected):
        return None
    return f"does not match its checksum in {MANIFEST}"


def _damage(picture: Path) -> str | None:
    try:
        images.read_unless_pdf(picture, decode=True)  # A PDF was opened when its item was read.
    except ValueError as error:
        return str(error)
    return None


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
