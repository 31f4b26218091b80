"""Reads and checks a picture's file. A ValueError holds the rest of a sentence about it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from plotchain._util import limits
from plotchain.dataset.image_formats import BYTES_THAT_TELL_A_FORMAT, MEDIA_TYPES, format_of, is_pdf

NOT_A_FILE = "is a folder, a device or a pipe, and not a file"


def media_type(image: bytes) -> str:
    """Returns the media type of a picture that can be sent as it is, and raises a ValueError for any other."""
    name = format_of(image)
    if name not in MEDIA_TYPES:
        raise ValueError(f"is not a PNG, JPEG or WebP image, but a {name} one")
    return MEDIA_TYPES[name]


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


def read_within(path: Path, most_bytes: int) -> bytes:
    with _as_read_error():
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise ValueError(NOT_A_FILE)
        _check_size(status, most_bytes)
        return path.read_bytes()


def read_unless_pdf(located: Path, *, decode: bool) -> bytes | None:
    """Reads and checks a picture. Of a PDF, which may be large and serve many items, it reads only the start.

    The path is from `DatasetFolder.locate`, so it is no device or pipe.
    """
    with _as_read_error(), open(located, "rb", buffering=0) as stream:
        start = stream.read(BYTES_THAT_TELL_A_FORMAT)
        if is_pdf(start):
            return None
        _check_size(os.fstat(stream.fileno()), limits.IMAGE_BYTES)
        image = start + stream.readall()
    check(image, decode=decode)
    return image


def check(image: bytes, *, decode: bool) -> None:
    """Checks a picture's format, and with `decode` its pixels too."""
    format_of(image)
    if decode:
        from plotchain.dataset import image_pixels

        try:
            image_pixels.check_whole(image)
        except MemoryError:
            raise ValueError("is too large for this machine's memory; save it at a smaller size") from None


def _check_size(status: os.stat_result, most_bytes: int) -> None:
    if status.st_size > most_bytes:
        raise ValueError(f"is over the limit of {most_bytes:,} bytes")
