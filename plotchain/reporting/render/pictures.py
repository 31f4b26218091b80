"""The plots at the end of a page, where the page's script finds each one as it arrives."""

from collections.abc import Iterable, Iterator

import pybase64  # A page holds tens of megabytes of pictures, and this is twenty times as quick as base64.

from plotchain._util.errors import PlotChainError
from plotchain.dataset.appearance import preview, upright_size
from plotchain.dataset.images import media_type
from plotchain.dataset.item import Item


def picture_key(item: Item) -> str:
    """Several questions may share a picture."""
    return item.image_sha256[:16]


def _url(image: bytes) -> bytes:
    return b"data:%b;base64,%b" % (media_type(image).encode(), pybase64.b64encode(image))


def elements(items: Iterable[Item]) -> Iterator[bytes]:
    """One at a time, so that memory stays flat. A picture that is gone is left out, and the page says so."""
    for key, item in {picture_key(item): item for item in items}.items():
        try:
            image = item.read_image() if item.view else item.image.read_bytes()
            shown = preview(image)
            url = _url(shown)
            # Marks are placed in pixels of the whole picture, not of its preview.
            size = b"" if shown is image else b' data-width="%d" data-height="%d"' % upright_size(image)
        except (OSError, ValueError, PlotChainError):
            continue
        yield b'<data id="picture-%b"%b value="%b"></data>\n' % (key.encode(), size, url)
