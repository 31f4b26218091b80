"""The plots at the end of a page, where the page's script finds each one as it arrives."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator

from plotchain.dataset.appearance import preview
from plotchain.dataset.image_headers import read_header
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item
from plotchain.reporting.render.item_list import picture_key

_SMALL_BYTES = 500_000
_FIRST_SIDEWAYS_ORIENTATION = 5


def image_url(image: bytes) -> bytes:
    return b"data:%b;base64,%b" % (media_type(image).encode(), base64.b64encode(image))


def elements(items: Iterable[Item]) -> Iterator[bytes]:
    """One at a time, so that memory stays flat. A picture that is gone is left out, and the page says so."""
    for key, item in {picture_key(item): item for item in items}.items():
        try:
            image = item.image.read_bytes()
            shown = image if _needs_no_preview(image) else preview(image)
            url = image_url(shown)
        except (OSError, ValueError):
            continue
        size = b"" if shown is image else b' data-width="%d" data-height="%d"' % _upright_size(image)
        yield b'<data id="picture-%b"%b value="%b"></data>\n' % (key.encode(), size, url)


def _needs_no_preview(image: bytes) -> bool:
    """The page puts white behind a picture, which spares inflating each PNG to look for transparent pixels."""
    return len(image) <= _SMALL_BYTES and media_type(image) == "image/png" and b"eXIf" not in image


def _upright_size(image: bytes) -> tuple[int, int]:
    """Marks are placed in pixels of the whole picture, not of its preview."""
    from PIL import Image

    with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(image)) as picture:
        width, height = picture.size
    return (height, width) if read_header(image).orientation >= _FIRST_SIDEWAYS_ORIENTATION else (width, height)
