"""Finds and checks the picture that a dataset line names."""

import glob
import os
import re
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from plotchain._util import limits
from plotchain._util.text import quoted
from plotchain.dataset.image_formats import MEDIA_TYPES, format_of

_NOT_A_FILE = "is a folder, a device or a pipe, and not a file"
_BYTES_THAT_TELL_A_FORMAT = 4096


def media_type(image: bytes) -> str:
    """Returns the media type of a picture that can be sent as it is, and raises a ValueError for any other."""
    name = format_of(image)
    if name not in MEDIA_TYPES:
        raise ValueError(f"is not a PNG, JPEG or WebP image, but a {name} one")
    return MEDIA_TYPES[name]


def locate(real_root: str, written: str) -> Path:
    """Finds the file that `written` names below a folder. Whatever it names is uploaded, so it may not lead outside.

    A path that opens on Windows or macOS, in another letter case or Unicode form, finds its one matching file.
    """
    relative = written.strip().replace("\\", "/")
    if re.match(r"/|[A-Za-z]:", relative):
        raise ValueError("leaves the dataset folder; give a path relative to it")
    if "\0" in relative:  # No file has such a name.
        raise ValueError("is missing")
    for spelling in _spellings(relative):
        path = _inside(real_root, os.path.join(real_root, spelling))
        if os.path.isfile(path):
            return Path(path)
        if os.path.exists(path):
            raise ValueError(_NOT_A_FILE)
    matches = _files_in_any_case(real_root, relative)
    if not matches:
        raise ValueError(f"is missing{_hint_for_missing(real_root, relative)}")
    if len(matches) > 1:
        first, second = (quoted(os.path.relpath(path, real_root)) for path in matches[:2])
        raise ValueError(f"could be {first} or {second}; write it as the file is named")
    return Path(matches[0])


def _hint_for_missing(real_root: str, relative: str) -> str:
    name = Path(relative).name
    if not Path(name).suffix:
        return "; give the file's whole path from the dataset's folder, with its ending"
    one_folder_down = glob.glob(f"*/{glob.escape(name)}", root_dir=real_root)
    return f"; did you mean {quoted(Path(one_folder_down[0]).as_posix())}?" if len(one_folder_down) == 1 else ""


def _spellings(relative: str) -> list[str]:
    """Spells a path's accents in each way that a system stores them."""
    spellings = [relative, unicodedata.normalize("NFC", relative), unicodedata.normalize("NFD", relative)]
    if sys.getfilesystemencoding() == "ascii":  # as in a container without a locale, whose files are named in UTF-8
        return [os.fsdecode(spelling.encode(errors="replace")) for spelling in spellings]
    return spellings


def _inside(real_root: str, path: str) -> str:
    """Follows a path's links, which must end in the folder."""
    real = os.path.realpath(path)
    if real != real_root and not real.startswith(os.path.join(real_root, "")):
        raise ValueError("leaves the dataset folder")
    return real


def _files_in_any_case(real_root: str, relative: str) -> list[str]:
    paths = {real_root}
    for part in Path(os.path.normpath(relative)).parts:
        paths = {
            _inside(real_root, os.path.join(folder, name)) for folder in paths for name in _names_like(part, folder)
        }
    return sorted(filter(os.path.isfile, paths))


def _names_like(name: str, folder: str) -> list[str]:
    try:
        return _names_by_folded(folder, os.stat(folder).st_mtime_ns).get(_folded(name), [])
    except OSError:
        return []


@lru_cache(maxsize=64)
def _names_by_folded(folder: str, _last_change: int) -> dict[str, list[str]]:
    """Lists a folder once, and not for each of a table's rows."""
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(_folded(name), []).append(name)
    return names


def _folded(name: str) -> str:
    readable = name.encode(errors="surrogateescape").decode(errors="replace")  # for the container without a locale
    return unicodedata.normalize("NFD", readable).casefold()


@contextmanager
def _as_read_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from error


def version_of(path: Path) -> tuple[int, ...]:
    """Changes whenever the file does, so that it can be part of a cache's key."""
    with _as_read_error():
        status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def first_bytes(path: Path) -> bytes:
    with _as_read_error(), path.open("rb") as stream:
        return stream.read(_BYTES_THAT_TELL_A_FORMAT)


def read_within(path: Path, most_bytes: int) -> bytes:
    with _as_read_error():
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(_NOT_A_FILE)
        if status.st_size > most_bytes:
            raise ValueError(f"is over the limit of {most_bytes:,} bytes")
        return path.read_bytes()


def read_checked(path: Path, *, decode: bool) -> bytes:
    """Reads a picture's file, or raises a ValueError that says what is wrong. `decode` also checks its pixels."""
    image = read_within(path, limits.IMAGE_BYTES)
    format_of(image)
    if decode:
        from plotchain.dataset import image_pixels

        try:
            image_pixels.check_whole(image)
        except MemoryError:
            raise ValueError("is too large for this machine's memory; save it at a smaller size") from None
    return image
