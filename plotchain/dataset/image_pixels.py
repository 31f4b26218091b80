"""Opens a picture with Pillow, checks it, and redraws it as upright, opaque, 8-bit grey or RGB.

Each function raises a ValueError that says what is wrong with the picture.
"""

import io
import math
import struct
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from PIL import ExifTags, Image, ImageFile, ImageSequence, JpegImagePlugin

from plotchain._util import limits
from plotchain.dataset.boxes import Box
from plotchain.dataset.image_formats import MEDIA_TYPES, format_of
from plotchain.dataset.image_metadata import Stripped, strip

_BAND_PIXELS = 2_000_000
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
_SIDEWAYS = (
    Image.Transpose.TRANSPOSE,
    Image.Transpose.TRANSVERSE,
    Image.Transpose.ROTATE_90,
    Image.Transpose.ROTATE_270,
)
_HIGH_QUALITY_JPEG = {"format": "JPEG", "quality": 95, "subsampling": 0}
_IS_THUMBNAIL = 1  # a bit of a TIFF page's NewSubfileType
# What Pillow and libheif raise on a damaged file.
_DAMAGE = (
    OSError,
    SyntaxError,
    EOFError,
    ValueError,
    TypeError,
    LookupError,
    RuntimeError,
    OverflowError,
    struct.error,
)
# A decoded picture takes up to 256 MB, and many calls may be in flight.
_one_at_a_time = threading.RLock()


class _Unsuitable(ValueError):
    """The picture is not damaged, but cannot be used."""


def check_whole(image: bytes) -> None:
    """Checks that the picture decodes, as quickly as its format allows."""
    with _one_at_a_time, warnings.catch_warnings(action="ignore"), _opened(image) as (picture, _):
        if picture.format == "PNG":
            picture.verify()
        else:
            picture.draft("L", (64, 64))  # A JPEG has no checksums, but decodes quickly at an eighth of its size.
            picture.load()


def needed_changes(image: bytes) -> list[str]:
    """Lists what must be done to the pixels of a PNG, JPEG or WebP, so that every server shows it alike."""
    with _opened(image) as (picture, turn):
        # Pillow opens 16-bit colour in an 8-bit mode, and only its plan for decoding shows the depth.
        is_sixteen_bit = any(";16" in str(tile.args) for tile in picture.tile)
        changes = {
            "transparency flattened onto white": _has_transparent_pixels(picture),
            "EXIF rotation applied": turn is not None,
            "16-bit scaled to 8": is_sixteen_bit,
            "CMYK made RGB": picture.mode == "CMYK",
        }
    return [change for change, needed in changes.items() if needed]


def format_to_send(name: str) -> str:
    """Names what a format that providers do not take is converted to. A photo would be too large as a PNG."""
    return "JPEG" if name == "HEIC" else "PNG"


def redrawn(image: bytes) -> bytes:
    """Redraws the picture at full size, in the format that it came in if that can be sent."""
    with _opened(image) as (picture, turn):
        options = _saving_options(picture, image)
        return _encoded(_upright(_plain(picture), turn), **options)


def shrunk(image: bytes) -> bytes:
    """Redraws the picture as a WebP that fits on a page."""
    with _opened(image) as (picture, turn):
        picture.draft(None, (_PREVIEW_SIDE, _PREVIEW_SIDE))
        small = _plain(picture, reduction=max(1, max(picture.size) // (2 * _PREVIEW_SIDE)))
    small.thumbnail((_PREVIEW_SIDE, _PREVIEW_SIDE))
    return _encoded(_upright(small, turn), format="WEBP", quality=80, method=0)


def cut(image: bytes, box: Box) -> bytes:
    """Cuts a part out of the upright picture. A photo's crop is a JPEG, and any other a PNG."""
    with _opened(image) as (picture, turn):
        whole = _upright(_plain(picture), turn)
        part = whole.crop(box.in_pixels(*whole.size))
    is_photo = format_of(image) in ("JPEG", "HEIC")
    return _encoded(part, **_HIGH_QUALITY_JPEG) if is_photo else _encoded(part, format="PNG")


def enlarged(image: bytes, box: Box, longest_side: int) -> bytes:
    """Brings a part of the upright picture to a size, as a JPEG, which is seven times as quick to make as a PNG.

    Its edges are not rounded to pixels, since a model works out positions from the box that it asked for.
    """
    with _opened(image) as (picture, turn):
        picture.load()  # which can turn a TIFF or HEIC
        whole = _upright(picture, turn)
        left, top, right, bottom = (edge * side for edge, side in zip(box, whole.size * 2, strict=True))
        across = math.floor(left)
        down = math.floor(top)
        pixels = across, down, min(math.ceil(right), whole.width), min(math.ceil(bottom), whole.height)
        part = _plain(whole.crop(pixels))
    scale = longest_side / max(right - left, bottom - top)
    size = max(1, round((right - left) * scale)), max(1, round((bottom - top) * scale))
    within_part = left - across, top - down, min(right - across, part.width), min(bottom - down, part.height)
    return _encoded(part.resize(size, Image.Resampling.BICUBIC, within_part), **_HIGH_QUALITY_JPEG)


def upright_size(image: bytes) -> tuple[int, int]:
    with _opened(image) as (picture, turn):
        return (picture.height, picture.width) if turn in _SIDEWAYS else picture.size


def turn_in(exif: bytes) -> Image.Transpose | None:
    """Finds what makes a picture upright. Viewers leave it as it is if its EXIF is broken, and so do we."""
    if not exif:
        return None
    tags = Image.Exif()
    with _one_at_a_time, warnings.catch_warnings(action="ignore"), suppress(*_DAMAGE):
        tags.load(exif)
        return _UPRIGHT.get(tags[ExifTags.Base.Orientation])
    return None


@contextmanager
def _opened(image: bytes) -> Iterator[tuple[ImageFile.ImageFile, Image.Transpose | None]]:
    """Yields the picture, and the turn that it still needs. A TIFF or HEIC is turned as it is decoded."""
    name = format_of(image)
    if name in MEDIA_TYPES:
        stripped = strip(image)  # Pillow refuses a PNG with much text in it.
        # All threads share the warning filters, so they are left alone where no metadata is left to warn of.
        quiet: Any = nullcontext()
    else:
        stripped = Stripped(image, exif=b"")
        quiet = warnings.catch_warnings(action="ignore")
    too_large = f"is over the limit of {limits.IMAGE_PIXELS:,} pixels"
    try:
        with _one_at_a_time, quiet, _picture_in(stripped.image, name) as picture:
            if picture.width * picture.height > limits.IMAGE_PIXELS:
                raise _Unsuitable(too_large)
            _require_one_look(picture)
            yield picture, turn_in(stripped.exif)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise ValueError(too_large) from None
    except _Unsuitable:
        raise
    except _DAMAGE as error:
        raise ValueError("is damaged or cut off") from error


def _picture_in(image: bytes, name: str) -> ImageFile.ImageFile:
    if name == "HEIC":
        from pi_heif import HeifImageFile

        picture: ImageFile.ImageFile = HeifImageFile(io.BytesIO(image))
        return picture
    return Image.open(io.BytesIO(image), formats=[name.upper()])


def _require_one_look(picture: ImageFile.ImageFile) -> None:
    """Refuses a picture for which it would be a guess what its owner sees."""
    if picture.mode in ("F", "I"):
        raise _Unsuitable("holds signed or 32-bit numbers, which each viewer shows otherwise; save it with 8 bits")
    if picture.format == "GIF" and getattr(picture, "is_animated", False):
        raise _Unsuitable("is an animation; save the frame with the plot as a PNG")
    if picture.format == "TIFF":
        pages = (page for page in ImageSequence.Iterator(picture) if not _is_thumbnail(page))
        first = next((page.tell() for page in pages), 0)
        if next(pages, None) is not None:
            raise _Unsuitable("has several pages; save the one with the plot as a file of its own")
        picture.seek(first)


def _is_thumbnail(page: Image.Image) -> bool:
    return bool(page.getexif().get(ExifTags.Base.NewSubfileType, 0) & _IS_THUMBNAIL)


def _has_transparent_pixels(picture: Image.Image) -> bool:
    """Matplotlib and screenshot tools write an alpha channel that they do not use."""
    if not picture.has_transparency_data:
        return False
    if picture.mode.startswith("I"):
        return True
    try:
        if picture.mode in ("RGBA", "LA"):
            return any(picture.getchannel("A").histogram()[:255])
        return any(any(band.convert("RGBA").getchannel("A").histogram()[:255]) for _, band in _bands(picture))
    except MemoryError:
        return True  # as its mode says


def _bands(picture: Image.Image, multiple: int = 1) -> Iterator[tuple[int, Image.Image]]:
    """Cuts a picture into bands of rows, since each conversion makes a copy of what it converts."""
    rows = multiple * math.ceil(_BAND_PIXELS / picture.width / multiple)
    for top in range(0, picture.height, rows):
        yield top, picture.crop((0, top, picture.width, min(top + rows, picture.height)))


def _plain(picture: Image.Image, reduction: int = 1) -> Image.Image:
    """Returns the picture as opaque, 8-bit grey or RGB. Closes `picture`, to free its pixels."""
    picture.load()  # which can turn a TIFF or HEIC
    size = math.ceil(picture.width / reduction), math.ceil(picture.height / reduction)
    is_grey = picture.mode in ("1", "L", "LA") or picture.mode.startswith("I")
    plain = Image.new("L" if is_grey else "RGB", size)
    for top, band in _bands(picture, reduction):
        plain.paste(_plain_band(band).reduce(reduction), (0, top // reduction))
    picture.close()
    return plain


def _plain_band(band: Image.Image) -> Image.Image:
    if band.mode.startswith("I"):  # PIL's own conversion of 16-bit grey clips at 255.
        clear = band.info.pop("transparency", None)
        return band.convert("I").point([255 if level == clear else level >> 8 for level in range(1 << 16)], "L")
    if band.mode == "CMYK" and (profile := band.info.get("icc_profile")):
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):
            screen = ImageCms.createProfile("sRGB")
            band = ImageCms.profileToProfile(band, io.BytesIO(profile), screen, outputMode="RGB") or band
    if band.has_transparency_data:
        band = Image.alpha_composite(Image.new("RGBA", band.size, "white"), band.convert("RGBA"))
    return band.convert("RGB")


def _upright(picture: Image.Image, turn: Image.Transpose | None) -> Image.Image:
    return picture if turn is None else picture.transpose(turn)


def _saving_options(picture: Image.Image, image: bytes) -> dict[str, Any]:
    name = format_of(image)
    # The profile of other colours than grey and RGB does not fit the redrawn picture.
    profile = {} if picture.mode in ("CMYK", "LAB") else {"icc_profile": picture.info.get("icc_profile")}
    if isinstance(picture, JpegImagePlugin.JpegImageFile) and picture.mode != "CMYK":
        # A higher quality than the photo's own could take it over a provider's size limit.
        sampling = JpegImagePlugin.get_sampling(picture)
        return profile | {"format": "JPEG", "qtables": picture.quantization, "subsampling": sampling}
    if name == "WebP":
        return profile | {"format": "WEBP", "lossless": b"VP8L" in image, "quality": 95}
    if "JPEG" in (name, format_to_send(name)):
        return profile | _HIGH_QUALITY_JPEG
    return profile | {"format": "PNG"}


def _encoded(picture: Image.Image, **options: Any) -> bytes:
    content = io.BytesIO()
    picture.save(content, **options)
    return content.getvalue()
