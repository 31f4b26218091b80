"""The one writer. A write is all or nothing, and replaces only a file of the same kind that PlotChain wrote."""

import json
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple, TextIO

from plotchain._util.errors import PlotChainError

_BYTES_THAT_TELL_A_KIND = 4096
_BUFFER_BYTES = 1 << 20  # A page has tens of megabytes.
_LEFT_BY_FILE_BROWSERS = (".DS_Store", "Thumbs.db")
_BLANK = b"\xef\xbb\xbf \t\r\n"


class FileKind(NamedTuple):
    """`is_start` says whether PlotChain's files of this kind begin with these bytes, in any release."""

    name: str
    is_start: Callable[[bytes], object]

    @classmethod
    def starting(cls, name: str, pattern: bytes) -> "FileKind":
        return cls(name, re.compile(pattern, re.DOTALL).match)

    def may_replace(self, path: Path) -> bool:
        """Whether there is nothing at the path, an empty file, or a file of this kind."""
        if not path.is_file():
            return not os.path.lexists(path)
        try:
            with path.open("rb") as stream:
                start = stream.read(_BYTES_THAT_TELL_A_KIND)
        except OSError:
            return False
        is_empty = len(start) < _BYTES_THAT_TELL_A_KIND and not start.lstrip(_BLANK)
        return is_empty or bool(self.is_start(start.lstrip(_BLANK)))


def check_replaceable(path: Path, kind: FileKind, inputs: Iterable[Path] = ()) -> None:
    """Commands call this before they spend or write anything. `inputs` are the files that they read."""
    if path.exists() and any(other.exists() and path.samefile(other) for other in inputs):
        raise PlotChainError(f"{path}: is an input, which the {kind.name} would overwrite; choose another name")
    if not kind.may_replace(path):
        raise PlotChainError(f"{path}: is not a {kind.name} that PlotChain wrote, so it stays; choose another name")


def remove_if_ours(path: Path, kind: FileKind) -> None:
    if kind.may_replace(path):
        with _as_write_error(path):
            path.unlink(missing_ok=True)


@contextmanager
def _as_write_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise PlotChainError(f"{path}: cannot write: {error.strerror or error}") from error


def _temporary_beside(path: Path) -> Path:
    return path.parent / f".tmp-{os.urandom(6).hex()}"


@contextmanager
def replacing(path: Path, kind: FileKind) -> Iterator[TextIO]:
    """A text stream whose content takes the place of `path` once it is whole."""
    temporary = _temporary_beside(path)
    with _as_write_error(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("w", _BUFFER_BYTES, encoding="utf-8", errors="backslashreplace", newline="") as stream:
                yield stream
            check_replaceable(path, kind)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_text(path: Path, kind: FileKind, text: str) -> None:
    with replacing(path, kind) as stream:
        stream.write(text)


def write_once(path: Path, text: str) -> bool:
    """Create `path` whole and durably. False if it exists already: it is then left alone."""
    temporary = _temporary_beside(path)
    try:
        with temporary.open("wb") as stream:
            stream.write(text.encode())
            stream.flush()
            os.fsync(stream.fileno())
        try:
            os.link(temporary, path)
        except OSError:
            if path.exists():
                return False
            temporary.replace(path)  # FAT and some network drives have no hard links.
        return True
    finally:
        temporary.unlink(missing_ok=True)


def check_writable(folder: Path, purpose: str) -> None:
    """Prove by a real write that `folder` can be made and filled, and leave no trace."""
    try:
        existing = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        probe = _temporary_beside(existing / "probe")
        probe.write_text("probe")
        probe.unlink()
    except OSError as error:
        raise PlotChainError(f"{folder}: cannot write {purpose} there: {error.strerror}") from error


@contextmanager
def staged_directory(out: Path, *, overwrite: bool = False, marker: str = "plotchain.jsonl") -> Iterator[Path]:
    """A new folder that becomes `out` when the block ends well, and vanishes otherwise.

    Even with `overwrite`, only a folder that holds `marker` is replaced: a slip in `--out` must not cost other files.
    """
    target = out.resolve()
    staged = _temporary_beside(target)
    old = _temporary_beside(target)
    try:
        _check_folder_replaceable(out, overwrite, marker)
        staged.mkdir(parents=True)
        yield staged
        _check_folder_replaceable(out, overwrite, marker)
        try:
            if target.exists():
                target.rename(old)
            staged.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    except OSError as error:
        raise PlotChainError(f"{out}: cannot write: {error.strerror or error}") from error
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _check_folder_replaceable(out: Path, overwrite: bool, marker: str) -> None:
    if not out.exists():
        return
    if not out.is_dir():
        raise PlotChainError(f"{out}: is a file, not a folder")
    if Path.cwd().is_relative_to(out.resolve()):
        raise PlotChainError(f"{out}: is or holds the working folder; choose a new folder")
    if not any(out.iterdir()):
        return
    if not (out / marker).exists():
        raise PlotChainError(f"{out}: is not empty; choose a new folder")
    if not overwrite:
        raise PlotChainError(f"{out}: already holds a dataset; choose a new folder or pass --overwrite")
    if own := _files_of_the_user(out):
        raise PlotChainError(f"{own[0]}: PlotChain did not write it, so {out} stays; choose a new folder")


def _files_of_the_user(dataset: Path) -> list[Path]:
    """Those that the manifest does not list, which is all of them if there is none."""
    manifest = dataset / "manifest.json"
    try:
        listed = {manifest, *(dataset / name for name in json.loads(manifest.read_bytes())["files"])}
    except (OSError, ValueError, LookupError, TypeError):
        listed = set()
    files = (path for path in dataset.rglob("*") if not path.is_dir() and path.name not in _LEFT_BY_FILE_BROWSERS)
    return sorted(path for path in files if path not in listed)
