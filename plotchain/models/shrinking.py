"""Makes a picture smaller, for a server that rejects its size."""

import io
from typing import NamedTuple

from PIL import Image, ImageOps

# A rejection is free, so small steps cost only a little time, and keep more detail.
_STEP = 0.8
# Below this a plot can hardly be read, and a wrong answer would be our doing.
_LEAST_LONG_SIDE = 512


class SmallerPicture(NamedTuple):
    image: bytes
    size: tuple[int, int]


def smaller_picture(original: bytes, rejected: SmallerPicture | None, side_limit: int | None) -> SmallerPicture | None:
    """Returns the next picture to try, or None if none is worth it.

    `rejected` is the last result of this function, if any. `side_limit` is the longest side that the server names.
    """
    try:
        with Image.open(io.BytesIO(original)) as opened:
            file_format = "PNG" if opened.format == "PNG" else "JPEG"
            picture = ImageOps.exif_transpose(opened)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
    long_side = max(rejected.size if rejected else picture.size)
    if side_limit and _LEAST_LONG_SIDE <= side_limit < long_side:
        return _saved(picture, side_limit, file_format)
    if rejected is None:
        repacked = _saved(picture, long_side, file_format)
        if len(repacked.image) < _STEP * len(original):
            return repacked
    long_side = int(long_side * _STEP)
    return _saved(picture, long_side, file_format) if long_side >= _LEAST_LONG_SIDE else None


def _saved(picture: Image.Image, long_side: int, file_format: str) -> SmallerPicture:
    # A palette would be resized without smoothing, which drops thin lines.
    resized = picture.convert("RGBA" if picture.has_transparency_data and file_format == "PNG" else "RGB")
    resized.thumbnail((long_side, long_side), Image.Resampling.LANCZOS)
    file = io.BytesIO()
    resized.save(file, file_format, quality=90, subsampling=0)
    return SmallerPicture(file.getvalue(), resized.size)
