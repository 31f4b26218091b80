"""The part of a file that an item shows: a page of a PDF, or a crop of a page or a picture.

A ValueError holds the rest of a sentence about the file, unless it is a `BadKey`.
"""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from plotchain._util import limits
from plotchain._util.reading import to_number
from plotchain._util.text import quoted, sha256
from plotchain.dataset import images
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.boxes import WHOLE, Box

_LOWEST_DPI = 20
_FEWEST_PIXELS = 8


class BadKey(ValueError):
    """A whole sentence about `page`, `crop` or `dpi`."""

    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"the {key} {problem}")
        self.key = key


class View(NamedTuple):
    """Only a PDF has a `page`, which counts from 1, and a `dpi`."""

    file_sha256: str
    page: int | None
    crop: Box
    dpi: float | None

    @property
    def digest(self) -> str:
        """Stands for the picture without its pixels, so that another version of the renderer finds the same replies."""
        return sha256(json.dumps([self.file_sha256, self.page, self.crop, self.dpi]))

    def picture(self, content: bytes) -> bytes:
        if self.page is None:
            from plotchain.dataset import image_pixels

            return image_pixels.cut(content, self.crop)
        from plotchain.dataset import pdf_pages

        return pdf_pages.rendered(content, self.page, self.crop, self.dpi)


def detail(content: bytes, view: View | None, box: Box, longest_side: int) -> bytes:
    """A part of what the view shows, as a JPEG of the given size. A PDF is rendered anew for it."""
    from plotchain.dataset import image_pixels

    part = view.crop.part(box) if view else box
    if view and view.page:
        from plotchain.dataset import pdf_pages

        content = pdf_pages.rendered_to_size(content, view.page, part, longest_side)
        part = WHOLE
    return image_pixels.enlarged(content, part, longest_side)


def read_view(path: Path, entry: Mapping[str, Any], *, decode: bool) -> tuple[str, View | None]:
    """The digest of an entry's picture, and its view, unless it shows a picture's file as it is.

    Beside a picture, `page` and `dpi` are the user's own keys, and so is a `crop` that is no list.
    """
    crop = _crop(entry.get("crop"))
    image = images.read_unless_pdf(path, decode=decode)
    if image is None:
        from plotchain.dataset import pdf_pages

        page = _page(entry.get("page"))
        dpi = _dpi(entry.get("dpi"))
        pdf_pages.pixels_per_point(page_size(path, page), crop, dpi)
        if decode and _is_blank(path, images.version_of(path), page, crop):
            if crop != WHOLE:
                raise BadKey("crop", f"shows only a blank part of page {page or 1}; it is measured from the top left")
            raise ValueError(f"shows nothing on page {page or 1}, which is blank or damaged")
        view = View(_pdf_sha256(path, images.version_of(path)), page or 1, crop, dpi)
        return view.digest, view
    if crop == WHOLE:
        return sha256(image), None
    if decode:
        width, height = upright_size(image)
        if min(crop.width * width, crop.height * height) < _FEWEST_PIXELS:
            raise BadKey("crop", f"leaves fewer than {_FEWEST_PIXELS} pixels one way; widen it")
    view = View(sha256(image), None, crop, None)
    return view.digest, view


def page_size(path: Path, page: int | None) -> tuple[float, float]:
    return _page_size(path, images.version_of(path), page)


# Many rows name one large datasheet, which is read once for them all.
@lru_cache(maxsize=1)
def _pdf_at(path: Path, _version: object) -> bytes:
    return images.read_within(path, limits.PDF_BYTES)


@lru_cache(maxsize=256)
def _pdf_sha256(path: Path, version: object) -> str:
    return sha256(_pdf_at(path, version))


@lru_cache(maxsize=1024)
def _page_size(path: Path, version: object, page: int | None) -> tuple[float, float]:
    from plotchain.dataset import pdf_pages

    return pdf_pages.page_size(_pdf_at(path, version), page)


@lru_cache(maxsize=1024)
def _is_blank(path: Path, version: object, page: int | None, crop: Box) -> bool:
    from plotchain.dataset import pdf_pages

    return pdf_pages.is_blank(_pdf_at(path, version), page, crop)


def _crop(written: object) -> Box:
    if not isinstance(written, list | tuple):
        return WHOLE
    try:
        return Box.checked(written)
    except ValueError as error:
        raise BadKey("crop", str(error)) from None


def _page(written: object) -> int | None:
    if written is None:
        return None
    page = to_number(written)
    if page is None or page < 1 or not page.is_integer():
        raise BadKey("page", f"must be a whole number, counting from 1, not {quoted(written)}")
    return int(page)


def _dpi(written: object) -> float | None:
    if written is None:
        return None
    dpi = to_number(written)
    if dpi is None or not _LOWEST_DPI <= dpi <= limits.PDF_DPI:
        raise BadKey("dpi", f"must be a number from {_LOWEST_DPI} to {limits.PDF_DPI:,}, not {quoted(written)}")
    return dpi
