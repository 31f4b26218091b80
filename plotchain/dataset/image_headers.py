"""How a picture's EXIF says that it is turned. `appearance.upright_size` gives the size that follows from it."""

from typing import NamedTuple

from plotchain.dataset.image_formats import MEDIA_TYPES, format_of
from plotchain.dataset.image_metadata import strip


class ImageHeader(NamedTuple):
    orientation: int  # as in EXIF, where 1 is upright


def read_header(image: bytes) -> ImageHeader:
    from plotchain.dataset.image_pixels import _UPRIGHT, turn_in

    turn = turn_in(strip(image).exif) if format_of(image) in MEDIA_TYPES else None
    return ImageHeader(next((orientation for orientation in _UPRIGHT if _UPRIGHT[orientation] is turn), 1))
