"""A picture as its owner sees it. Servers drop alpha, ignore EXIF and clip 16 bits, so a model may see another."""

from plotchain._util.errors import PlotChainError
from plotchain.dataset.image_headers import Header, read_header

_LARGEST_EMBEDDED_BYTES = 500_000


def what_changes(image: bytes) -> str | None:
    """What `as_seen` does to this picture, in a few words, or None if it does nothing."""
    header = read_header(image)
    changes = {
        "transparency flattened onto white": header.may_be_transparent and _is_transparent(image),
        "EXIF rotation applied": header.orientation != 1,
        "16-bit scaled to 8": header.sixteen_bit,
        "CMYK made RGB": header.cmyk,
    }
    return ", ".join(change for change, needed in changes.items() if needed) or None


def as_seen(image: bytes) -> bytes:
    """The picture to send, in the format that it came in. The same bytes if it needs nothing, or does not decode."""
    if what_changes(image) is None:
        return image
    from plotchain.dataset import image_pixels

    try:
        return image_pixels.redrawn(image, read_header(image).orientation)
    except ValueError:
        return image
    except MemoryError:
        raise PlotChainError("there is not enough memory to convert the picture; save it at a smaller size") from None


def preview(image: bytes) -> bytes:
    """The picture for a page: what `as_seen` shows, and smaller if it is large. At worst, the bytes as they are."""
    header = read_header(image)
    if len(image) <= _LARGEST_EMBEDDED_BYTES and header == Header():
        return image
    from plotchain.dataset import image_pixels

    try:
        if len(image) <= _LARGEST_EMBEDDED_BYTES and what_changes(image) is None:
            return image
        return image_pixels.shrunk(image, header.orientation)
    except (ValueError, MemoryError):
        return image


def _is_transparent(image: bytes) -> bool:
    from plotchain.dataset import image_pixels

    try:
        return image_pixels.has_transparent_pixels(image)
    except ValueError:
        return False
    except MemoryError:
        return True  # as its header says
