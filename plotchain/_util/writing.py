"""Writes that are all or nothing."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from plotchain._util.errors import PlotChainError


def _temporary_beside(path: Path) -> Path:
    return path.parent / f".tmp-{os.urandom(6).hex()}"


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """A text stream whose content takes the place of `path` once it is whole."""
    temporary = _temporary_beside(path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
                yield stream
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise PlotChainError(f"{path}: cannot write: {error.strerror}") from error


def write_text(path: Path, text: str) -> None:
    with replacing(path) as stream:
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
    staged, old = _temporary_beside(target), _temporary_beside(target)
    try:
        _check_replaceable(out, overwrite, marker)
        staged.mkdir(parents=True)
        yield staged
        _check_replaceable(out, overwrite, marker)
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


def _check_replaceable(out: Path, overwrite: bool, marker: str) -> None:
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
