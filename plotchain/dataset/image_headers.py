"""What an image file says about itself. Read without PIL, which a replay does not import."""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from plotchain._util import limits
from plotchain.dataset.images import media_type

_ORIENTATION_TAG = 0x0112
_PNG_CHANNELS_WITH_ALPHA = {4: 2, 6: 4}  # by colour type
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_SCAN, _JPEG_EXIF = 0xDA, 0xE1
# What each PNG row filter makes of an alpha of 255: in the first pixel of a row, and in the others.
_OPAQUE_TOP_ROW = ((255, 255), (255, 0), (255, 255), (255, 128), (255, 0))
_OPAQUE_LOWER_ROW = ((255, 255), (255, 0), (0, 0), (128, 0), (0, 0))
_INFLATED_AT_ONCE = 8192  # compressed bytes, which give at most 8 MB


@dataclass(frozen=True)
class Header:
    orientation: int = 1  # as in EXIF, where 1 is upright
    may_be_transparent: bool = False
    sixteen_bit: bool = False
    cmyk: bool = False


def read_header(image: bytes) -> Header:
    """A file that is damaged, or no image, has nothing to say."""
    try:
        return {"image/png": _png, "image/jpeg": _jpeg, "image/webp": _webp}[media_type(image)](image)
    except (ValueError, LookupError, struct.error, zlib.error):
        return Header()


def _png(image: bytes) -> Header:
    width, height, depth, colour_type, _, _, interlaced = struct.unpack_from(">IIBBBBB", image, 16)
    chunks: dict[bytes, bytearray] = {}
    position = 8
    while position + 8 <= len(image):
        length, kind = struct.unpack_from(">I4s", image, position)
        chunks.setdefault(kind, bytearray()).extend(image[position + 8 : position + 8 + length])
        position += length + 12
    transparent = b"tRNS" in chunks
    if channels := _PNG_CHANNELS_WITH_ALPHA.get(colour_type):
        checkable = depth == 8 and not interlaced and 0 < width * height <= limits.IMAGE_PIXELS
        transparent = not (checkable and _is_opaque(chunks[b"IDAT"], width, height, channels))
    return Header(_orientation(bytes(chunks.get(b"eXIf", b""))), transparent, sixteen_bit=depth == 16)


def _is_opaque(compressed: bytearray, width: int, height: int, channels: int) -> bool:
    """Matplotlib and screenshot tools write an alpha channel that they do not use, so this case has to be quick."""
    expected = _OPAQUE_TOP_ROW
    for _, row in zip(range(height), _rows(compressed, 1 + width * channels), strict=False):
        first, others = expected[row[0]]
        if row[channels::channels] != bytes([first]) + bytes([others]) * (width - 1):
            return False
        expected = _OPAQUE_LOWER_ROW
    return True


def _rows(compressed: bytearray, row_length: int) -> Iterator[bytes]:
    inflater, pending = zlib.decompressobj(), b""
    for start in range(0, len(compressed), _INFLATED_AT_ONCE):
        pending += inflater.decompress(compressed[start : start + _INFLATED_AT_ONCE])
        whole = len(pending) - len(pending) % row_length
        yield from (pending[offset : offset + row_length] for offset in range(0, whole, row_length))
        pending = pending[whole:]


def _jpeg(image: bytes) -> Header:
    exif, cmyk, position = b"", False, 2
    while True:
        position = image.index(b"\xff", position)
        marker, length = struct.unpack_from(">BH", image, position + 1)
        if marker == _JPEG_SCAN:
            return Header(_orientation(exif), cmyk=cmyk)
        if marker == 0xFF:  # padding
            position += 1
            continue
        segment = image[position + 4 : position + 2 + length]
        if marker == _JPEG_EXIF and segment.startswith(b"Exif"):
            exif = exif or segment
        elif marker in _JPEG_FRAMES:
            cmyk = segment[5] == 4
        position += 2 + length


def _webp(image: bytes) -> Header:
    exif, transparent, position = b"", False, 12
    while position + 8 <= len(image):
        kind, length = struct.unpack_from("<4sI", image, position)
        if kind == b"EXIF":
            exif = image[position + 8 : position + 8 + length]
        elif kind in (b"VP8X", b"VP8L"):
            transparent |= bool(image[position + (8 if kind == b"VP8X" else 12)] & 0x10)
        position += 8 + length + length % 2
    return Header(_orientation(exif), transparent)


def _orientation(exif: bytes) -> int:
    """Viewers show a picture upright if its EXIF is broken, and so do we."""
    tiff = exif.removeprefix(b"Exif\0\0")
    try:
        order = {b"II": "<", b"MM": ">"}[tiff[:2]]
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (entries,) = struct.unpack_from(f"{order}H", tiff, directory)
        for entry in range(entries):
            tag, _, _, value = struct.unpack_from(f"{order}HHIH", tiff, directory + 2 + 12 * entry)
            if tag == _ORIENTATION_TAG and 1 <= value <= 8:
                return int(value)
    except (KeyError, struct.error):
        pass
    return 1
