"""Small pictures, and parts of their files."""

import io
import struct
import zlib

from PIL import Image


def saved(picture, kind="PNG", **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def opened(image):
    return Image.open(io.BytesIO(image))


def plot(mode="RGB", paper="white", ink="black", size=(64, 32)):
    """Ink in the top left quarter, so that every turn and flip differs."""
    picture = Image.new(mode, size, paper)
    picture.paste(Image.new(mode, (size[0] // 2, size[1] // 2), ink))
    return picture


def exif(orientation, author="camera"):
    tags = Image.Exif()
    tags[0x013B] = author
    tags[0x0112] = orientation
    return tags.tobytes()


def png_chunk(kind, content):
    return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))
