"""Redraws a picture as upright, opaque, 8-bit grey or RGB."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from PIL import Image, JpegImagePlugin

_STRIP_PIXELS = 2_000_000
_PREVIEW_SIDE = 1400
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# A decoded picture takes up to 256 MB, and many calls may be in flight.
_one_at_a_time = threading.Lock()


def has_transparent_pixels(image: bytes) -> bool:
    with _opened(image) as picture:
        if picture.mode.startswith("I"):
            return "transparency" in picture.info
        return any(any(strip.convert("RGBA").getchannel("A").histogram()[:255]) for _, strip in _strips(picture))


def redrawn(image: bytes, orientation: int) -> bytes:
    """At full size, in the format that it came in."""
    with _opened(image) as picture:
        options = _saving_options(picture, lossless=b"VP8L" in image)
        return _encoded(_upright(_plain(picture), orientation), **options)


def shrunk(image: bytes, orientation: int) -> bytes:
    with _opened(image) as picture:
        picture.draft(None, (_PREVIEW_SIDE, _PREVIEW_SIDE))
        small = _plain(picture, reduction=max(1, max(picture.size) // (2 * _PREVIEW_SIDE)))
    small.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    return _encoded(_upright(small, orientation), format="WEBP", quality=80, method=0)


@contextmanager
def _opened(image: bytes) -> Iterator[Image.Image]:
    try:
        with _one_at_a_time, warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(image)) as picture:
            yield picture
    except (OSError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise ValueError("cannot be decoded") from error


def _strips(picture: Image.Image, multiple: int = 1) -> Iterator[tuple[int, Image.Image]]:
    """Each conversion makes a copy, so a large picture is converted a strip at a time."""
    rows = multiple * math.ceil(_STRIP_PIXELS / picture.width / multiple)
    for top in range(0, picture.height, rows):
        yield top, picture.crop((0, top, picture.width, min(top + rows, picture.height)))


def _plain(picture: Image.Image, reduction: int = 1) -> Image.Image:
    """Closes `picture`, to free its pixels."""
    size = math.ceil(picture.width / reduction), math.ceil(picture.height / reduction)
    plain = Image.new("L" if picture.mode.startswith(("1", "L", "I")) else "RGB", size)
    for top, strip in _strips(picture, reduction):
        plain.paste(_plain_strip(strip).reduce(reduction), (0, top // reduction))
    picture.close()
    return plain


def _plain_strip(strip: Image.Image) -> Image.Image:
    if strip.mode.startswith("I"):  # PIL's own conversion of 16-bit grey clips at 255.
        clear = strip.info.pop("transparency", None)
        return strip.convert("I").point([255 if level == clear else level >> 8 for level in range(1 << 16)], "L")
    if strip.mode == "CMYK" and (profile := strip.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):
            screen = ImageCms.createProfile("sRGB")
            strip = ImageCms.profileToProfile(strip, io.BytesIO(profile), screen, outputMode="RGB") or strip
    if strip.has_transparency_data:
        strip = Image.alpha_composite(Image.new("RGBA", strip.size, "white"), strip.convert("RGBA"))
    return strip.convert("RGB")


def _upright(picture: Image.Image, orientation: int) -> Image.Image:
    return picture.transpose(_UPRIGHT[orientation]) if orientation in _UPRIGHT else picture


def _saving_options(picture: Image.Image, *, lossless: bool) -> dict[str, Any]:
    if picture.mode == "CMYK":
        return {"format": "JPEG", "quality": 95, "subsampling": 0}
    options = {"format": picture.format, "icc_profile": picture.info.get("icc_profile")}
    if isinstance(picture, JpegImagePlugin.JpegImageFile):
        # A higher quality than the photo's own could take it over a provider's size limit.
        sampling = JpegImagePlugin.get_sampling(picture)
        return options | {"format": "JPEG", "qtables": picture.quantization, "subsampling": sampling}
    return options | {"lossless": lossless, "quality": 95} if picture.format == "WEBP" else options


def _encoded(picture: Image.Image, **options: Any) -> bytes:
    content = io.BytesIO()
    picture.save(content, **options)
    return content.getvalue()
