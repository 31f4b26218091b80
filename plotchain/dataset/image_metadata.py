"""Takes all but the picture itself out of a PNG, JPEG or WebP file.

Pillow can only do that by encoding the pixels again, which costs a JPEG some quality. Here they are copied as they are.
Each format has a list of the parts that stay, so a part that nobody has heard of goes.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plotchain.dataset.image_formats import format_of

_PNG_SIGNATURE_BYTES = 8
_PNG_PIXELS = (b"IHDR", b"PLTE", b"IDAT", b"tRNS", b"acTL", b"fcTL", b"fdAT")
_PNG_DISPLAY = (b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT", b"bKGD", b"pHYs")
_PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
# It says nothing of the user. The paper's pictures have it, and are sent as they always were.
_MATPLOTLIB_CREDIT = re.compile(rb"Software\0Matplotlib version[\d.]{1,12}, https://matplotlib\.org/")

# Among coded pixels, 0xFF is followed only by a zero or by a restart marker.
_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_START = b"\xff\xd8"
_JPEG_END = b"\xff\xd9"
_JPEG_SCAN = b"\xff\xda"
_JPEG_PIXELS = range(0xC0, 0xE0)  # the markers of frames, tables and scans
_JFIF = b"\xff\xe0JFIF\0"
_JPEG_EXIF = b"\xff\xe1Exif"
_JPEG_COLOUR_PROFILE = b"\xff\xe2ICC_PROFILE\0"
_JPEG_COLOUR_TRANSFORM = b"\xff\xeeAdobe"
_JFIF_BYTES_BEFORE_THUMBNAIL = 12
_COLOUR_TRANSFORM_BYTES = 12

_WEBP_HEADER_BYTES = 12
_WEBP_PICTURE = (b"VP8 ", b"VP8L", b"ALPH", b"ANIM", b"ANMF", b"ICCP")
_WEBP_HAS_EXIF_OR_XMP = 0b1100


class Stripped(NamedTuple):
    image: bytes
    exif: bytes  # which says how to turn the picture


def strip(image: bytes) -> Stripped:
    """Returns the file without its metadata: the very same bytes if it has none. A file that is cut off stays so."""
    strippers = {"PNG": _strip_png, "JPEG": _strip_jpeg, "WebP": _strip_webp}
    stripped = strippers[format_of(image)](image)
    return Stripped(image, b"") if stripped.image == image else stripped


def _strip_png(image: bytes) -> Stripped:
    kept = bytearray(image[:_PNG_SIGNATURE_BYTES])
    exif = b""
    for kind, chunk in _png_chunks(image):
        content = chunk[8:-4]
        if kind == b"IEND":
            kept += _PNG_END
            break
        if kind in _PNG_PIXELS or kind in _PNG_DISPLAY or (kind == b"tEXt" and _MATPLOTLIB_CREDIT.fullmatch(content)):
            kept += chunk
        elif kind == b"eXIf":
            exif = exif or bytes(content)
    return Stripped(bytes(kept), exif)


def _png_chunks(image: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """Yields each chunk's kind, and the whole chunk: its length, kind, content and checksum."""
    start = _PNG_SIGNATURE_BYTES
    while start < len(image):
        end = start + 12 + int.from_bytes(image[start : start + 4])
        yield image[start + 4 : start + 8], memoryview(image)[start:end]
        start = end


def _strip_jpeg(image: bytes) -> Stripped:
    kept = bytearray(_JPEG_START)
    exif = b""
    found = _JPEG_MARKER.search(image, len(_JPEG_START))
    while found and found[0] != _JPEG_END:
        marker = found[0]
        end = found.end() + int.from_bytes(image[found.end() : found.end() + 2])
        content = image[found.end() + 2 : end]
        following = _JPEG_MARKER.search(image, end)
        labelled = marker + content
        if marker == _JPEG_SCAN:
            end_of_pixels = following.start() if following else len(image)
            kept += memoryview(image)[found.start() : end_of_pixels]
        elif marker[1] in _JPEG_PIXELS or labelled.startswith(_JPEG_COLOUR_PROFILE):
            kept += image[found.start() : end]
        elif labelled.startswith(_JFIF):
            no_thumbnail = b"\0\0"
            kept += _jpeg_segment(marker, content[:_JFIF_BYTES_BEFORE_THUMBNAIL] + no_thumbnail)
        elif labelled.startswith(_JPEG_COLOUR_TRANSFORM):
            kept += _jpeg_segment(marker, content[:_COLOUR_TRANSFORM_BYTES])
        elif labelled.startswith(_JPEG_EXIF):
            exif = exif or content
        found = following
    if found:
        kept += _JPEG_END
    return Stripped(bytes(kept), exif)


def _jpeg_segment(marker: bytes, content: bytes) -> bytes:
    return marker + (2 + len(content)).to_bytes(2) + content


def _strip_webp(image: bytes) -> Stripped:
    kept = bytearray(b"WEBP")
    exif = b""
    start = _WEBP_HEADER_BYTES
    end_of_file = min(len(image), 8 + int.from_bytes(image[4:8], "little"))
    while start < end_of_file:
        kind = image[start : start + 4]
        length = int.from_bytes(image[start + 4 : start + 8], "little")
        chunk = bytearray(image[start : start + 8 + length + length % 2])
        if kind == b"VP8X" and chunk[8:]:
            chunk[8] &= ~_WEBP_HAS_EXIF_OR_XMP
            kept += chunk
        elif kind in _WEBP_PICTURE:
            kept += chunk
        elif kind == b"EXIF":
            exif = exif or bytes(chunk[8:])
        start += len(chunk)
    return Stripped(b"RIFF" + len(kept).to_bytes(4, "little") + kept, exif)
