"""Renders a page of a PDF, in memory. Each function raises a ValueError that says what is wrong."""

import io
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium
from PIL import Image

from plotchain._util import limits
from plotchain._util.text import counted
from plotchain.dataset.boxes import Box

POINTS_PER_INCH = 72
# Without a `dpi`, the part that is shown gets this many pixels on its longer side. Most providers shrink a larger one.
_USUAL_SIDE = 1500
_FEWEST_PIXELS = 16
_GLANCE_SIDE = 200  # pixels, which are enough to tell whether anything is drawn
# PDFium is not thread-safe, even for different documents. So each of its objects is also closed under this lock.
_one_at_a_time = threading.Lock()


def page_size(pdf: bytes, number: int | None) -> tuple[float, float]:
    """The width and height in points, as a viewer shows the page. Only a PDF of one page needs no `number`."""
    with _opened(pdf, number) as page:
        width, height = page.get_size()
    return width, height


def pixels_per_point(size: tuple[float, float], box: Box, dpi: float | None) -> float:
    """The scale at which a part of a page of this size is rendered."""
    width = size[0] * box.width
    height = size[1] * box.height
    scale = dpi / POINTS_PER_INCH if dpi else _finest(_USUAL_SIDE / max(width, height))
    pixels = f"would be {width * scale:,.0f} by {height * scale:,.0f} pixels"
    if width * height * scale**2 > limits.IMAGE_PIXELS:
        raise ValueError(f"{pixels}, which is over the limit of {limits.IMAGE_PIXELS:,}; lower the dpi, or crop it")
    if min(width, height) * scale < _FEWEST_PIXELS:
        raise ValueError(f"{pixels}, which is too small to read; raise the dpi, or widen the crop")
    return scale


def rendered(pdf: bytes, number: int | None, box: Box, dpi: float | None) -> bytes:
    with _opened(pdf, number) as page:
        picture = _drawn(page, box, pixels_per_point(page.get_size(), box, dpi))
    return _png(picture)


def rendered_to_size(pdf: bytes, number: int | None, box: Box, longest_side: int) -> bytes:
    """A very small part comes out smaller than asked, since the resolution has a limit."""
    with _opened(pdf, number) as page:
        picture = _drawn(page, box, _scale_for(page, box, longest_side))
    return _png(picture)


def is_blank(pdf: bytes, number: int | None, box: Box) -> bool:
    """PDFium leaves out what it cannot decode, so this is also how a damaged page shows."""
    with _opened(pdf, number) as page:
        picture = _drawn(page, box, _scale_for(page, box, _GLANCE_SIDE))
    return picture.getcolors(maxcolors=1) is not None


def _scale_for(page: pdfium.PdfPage, box: Box, longest_side: int) -> float:
    width, height = page.get_size()
    return _finest(longest_side / max(width * box.width, height * box.height))


def _finest(scale: float) -> float:
    return min(scale, limits.PDF_DPI / POINTS_PER_INCH)


def _drawn(page: pdfium.PdfPage, box: Box, scale: float) -> Image.Image:
    width, height = (max(1, round(side * scale)) for side in page.get_size())
    left, top, right, bottom = box.in_pixels(width, height)
    # The library's own `render` rounds each margin up, and so can leave nothing of a thin part.
    with closing(pdfium.PdfBitmap.new_native(right - left, bottom - top, pdfium.raw.FPDFBitmap_BGR)) as bitmap:
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, bitmap.width, bitmap.height)
        pdfium.raw.FPDF_RenderPageBitmap(bitmap, page, -left, -top, width, height, 0, pdfium.raw.FPDF_ANNOT)
        picture: Image.Image = bitmap.to_pil().copy()
    return picture


def _png(picture: Image.Image) -> bytes:
    content = io.BytesIO()
    picture.save(content, "PNG")
    return content.getvalue()


@contextmanager
def _opened(pdf: bytes, number: int | None) -> Iterator[pdfium.PdfPage]:
    try:
        with _one_at_a_time, closing(pdfium.PdfDocument(pdf)) as document:
            pages = len(document)
            if pages > limits.PDF_PAGES:
                raise ValueError(f"is over the limit of {limits.PDF_PAGES:,} pages; save the plot's page on its own")
            if number is None and pages > 1:
                raise ValueError(f"has {pages:,} pages; say which shows the plot in `page`, counting from 1")
            if number is not None and number > pages:
                raise ValueError(f"has no page {number:,}; it has {counted(pages, 'page')}")
            with closing(document[(number or 1) - 1]) as page:
                yield page
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ValueError("is encrypted; save a copy that opens without a password") from None
        raise ValueError("is a PDF that is damaged or cut off") from None
