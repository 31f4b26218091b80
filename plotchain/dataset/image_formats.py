"""Tells a picture's format by its first bytes. An extension can lie, and providers reject a wrong type."""

import re

from plotchain._util.reading import LFS_POINTER, is_lfs_pointer

# Every provider and browser takes these. A picture in another format is converted.
MEDIA_TYPES = {"PNG": "image/png", "JPEG": "image/jpeg", "WebP": "image/webp"}

# Pillow knows these too, but a replay does not load it.
_READ = {
    "PNG": rb"\x89PNG\r\n\x1a\n",
    "JPEG": rb"\xff\xd8\xff",
    "WebP": rb"RIFF....WEBP",
    "TIFF": rb"II[*+]\0|MM\0[*+]",
    "BMP": rb"BM.{13}\0\0\0",
    "GIF": rb"GIF8[79]a",
    "HEIC": rb"....ftyp(?:he[iv][cxms]|m(?:if|sf)1(?!.{0,20}avif))",
}
_ANY_READ = re.compile(b"|".join(b"(?P<%b>%b)" % (name.encode(), start) for name, start in _READ.items()), re.DOTALL)
# Only named, so that a refusal says what the file is.
_REFUSED = {
    "a PDF file": rb"\s*%PDF-",
    "an HTML page": rb"(?i:.{0,9}<(?:!doctype )?html)",
    "an SVG drawing": rb"(?:\xef\xbb\xbf)?\s*(?=<).*<(?:!DOCTYPE )?(?:\w{1,9}:)?svg\b",
    "a PostScript or EPS file": rb"%!PS|\xc5\xd0\xd3\xc6",
    "an EMF or WMF drawing": rb"\x01\0\0\0.{36} EMF|\xd7\xcd\xc6\x9a",
    "an AVIF image": rb"....ftyp.{0,28}avi[fs]",
    "a JPEG 2000 image": rb"\0\0\0\x0cjP  |\xff\x4f\xff\x51",
    "a JPEG XL image": rb"\0\0\0\x0cJXL |\xff\x0a",
    "a Photoshop file": rb"8BPS",
    "a MATLAB file": rb"MATLAB \d",
    "a ZIP archive or an Office document": rb"PK\x03\x04",
    "a gzip archive": rb"\x1f\x8b",
}
BYTES_THAT_TELL_A_FORMAT = 4096
_PDF_HEADER_WITHIN = 1024


def format_of(image: bytes) -> str:
    """Names the format, or raises a ValueError that says what the file is instead."""
    if found := _ANY_READ.match(image):
        return str(found.lastgroup)
    if is_lfs_pointer(image):
        raise ValueError(LFS_POINTER)
    if not image:
        raise ValueError("is empty")
    for other, signature in _REFUSED.items():
        if re.match(signature, image[:BYTES_THAT_TELL_A_FORMAT], re.DOTALL):
            raise ValueError(f"is {other}, which is not read as a picture; export the plot as PNG")
    raise ValueError("is not a PNG, JPEG or WebP image, nor a TIFF, BMP, GIF or HEIC one")


def is_pdf(content: bytes) -> bool:
    """Viewers let other bytes, such as the header of a download, stand before a PDF's own."""
    return b"%PDF-" in content[:_PDF_HEADER_WITHIN] and not _ANY_READ.match(content)
