"""Finds and checks the picture that a dataset line names."""

import io
import os
import re
import sys
import unicodedata
import warnings
from pathlib import Path

from plotchain._util import limits
from plotchain._util.reading import LFS_POINTER, is_lfs_pointer


def media_type(image: bytes) -> str:
    """By content: an extension can lie, and providers reject a wrong type."""
    if image.startswith(b"\x89PNG\r\n\x1a\n"):
        return "image/png"
    if image.startswith(b"\xff\xd8\xff"):
        return "image/jpeg"
    if image.startswith(b"RIFF") and image[8:12] == b"WEBP":
        return "image/webp"
    raise ValueError(LFS_POINTER if is_lfs_pointer(image) else "is not a PNG, JPEG or WebP image")


def locate(real_root: str, written: str) -> Path:
    """The file that `written` names below a folder. Whatever it names is uploaded, so it may not lead outside."""
    relative = written.strip().replace("\\", "/")
    if re.match(r"/|[A-Za-z]:", relative):
        raise ValueError("leaves the dataset folder; give a path relative to it")
    if "\0" in relative:  # No file has such a name.
        raise ValueError("is missing")
    # macOS and other systems spell accented file names differently.
    spellings = [relative, unicodedata.normalize("NFC", relative), unicodedata.normalize("NFD", relative)]
    if sys.getfilesystemencoding() == "ascii":  # as in a container without a locale, whose files are named in UTF-8
        spellings = [os.fsdecode(spelling.encode(errors="replace")) for spelling in spellings]
    for spelling in spellings:
        path = os.path.realpath(os.path.join(real_root, spelling))
        if not path.startswith(os.path.join(real_root, "")):
            raise ValueError("leaves the dataset folder")
        if os.path.isfile(path):
            return Path(path)
    raise ValueError("is missing")


def read_checked(path: Path, *, decode: bool) -> bytes:
    try:
        if path.stat().st_size > limits.IMAGE_BYTES:
            raise ValueError(f"is over the limit of {limits.IMAGE_BYTES:,} bytes")
        image = path.read_bytes()
    except OSError as error:
        raise ValueError(f"cannot be read: {error.strerror}") from error
    media_type(image)
    if decode:
        _check_whole(image)
    return image


def _check_whole(image: bytes) -> None:
    from PIL import Image

    too_large = ValueError(f"is over the limit of {limits.IMAGE_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(image)) as picture:
            if picture.width * picture.height > limits.IMAGE_PIXELS:
                raise too_large
            if picture.format == "PNG":
                picture.verify()
            else:
                picture.draft("L", (64, 64))  # A JPEG has no checksums, but decodes quickly at an eighth of its size.
                picture.load()
    except Image.DecompressionBombError:
        raise too_large from None
    except MemoryError:
        raise ValueError("is too large for this machine's memory; save it at a smaller size") from None
    except (OSError, SyntaxError) as error:
        raise ValueError("is damaged or cut off") from error
