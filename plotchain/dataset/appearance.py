"""A picture as its owner sees it, and no more than that. Every picture leaves through `as_seen` or `preview`.

Servers drop alpha, ignore EXIF and clip 16 bits, so a model might see another picture. And a photo's file says who took
it, and where.
"""

from contextlib import suppress

from plotchain._util.errors import PlotChainError
from plotchain.dataset.image_formats import MEDIA_TYPES, format_of
from plotchain.dataset.image_metadata import strip

_LARGEST_EMBEDDED_BYTES = 500_000


def what_changes(image: bytes) -> str | None:
    """Says in a few words what `as_seen` does to this picture, or returns None if it does nothing."""
    changes = _changes_to_pixels(image)
    if _is_sendable(image) and strip(image).image is not image:
        changes.append("metadata left out")
    return ", ".join(changes) or None


def as_seen(image: bytes) -> bytes:
    """Returns the picture to send: a PNG, JPEG or WebP without metadata. One that needs nothing keeps its bytes."""
    from plotchain.dataset import image_pixels

    if _changes_to_pixels(image):
        try:
            return image_pixels.redrawn(image)
        except MemoryError:
            message = "there is not enough memory to convert the picture; save it at a smaller size"
            raise PlotChainError(message) from None
        except ValueError as error:
            if not _is_sendable(image):
                raise PlotChainError(f"the picture {error}") from None
    return strip(image).image if _is_sendable(image) else image


def preview(image: bytes) -> bytes:
    """Returns the picture for a page: upright, without metadata, and smaller if it is large.

    A small one is not decoded, so it may be transparent, and the page puts white behind it. Raises a ValueError if
    there is nothing that a browser could show.
    """
    if not _is_sendable(image):
        try:
            return _shrunk(image)
        except MemoryError:
            raise ValueError("is too large for this machine's memory") from None
    stripped, exif = strip(image)
    if len(stripped) > _LARGEST_EMBEDDED_BYTES or (exif and _is_turned(exif)):
        with suppress(ValueError, MemoryError):
            return _shrunk(image)
    return stripped


def upright_size(image: bytes) -> tuple[int, int]:
    """Returns the width and height of what `as_seen` shows, or raises a ValueError."""
    from plotchain.dataset import image_pixels

    return image_pixels.upright_size(image)


def _is_sendable(image: bytes) -> bool:
    try:
        return format_of(image) in MEDIA_TYPES
    except ValueError:
        return False


def _changes_to_pixels(image: bytes) -> list[str]:
    from plotchain.dataset import image_pixels

    try:
        name = format_of(image)
        if name not in MEDIA_TYPES:
            return [f"{name} made {image_pixels.format_to_send(name)}"]
        return image_pixels.needed_changes(image)
    except ValueError:
        return []  # The provider will say what is wrong with it.


def _is_turned(exif: bytes) -> bool:
    from plotchain.dataset import image_pixels

    return image_pixels.turn_in(exif) is not None


def _shrunk(image: bytes) -> bytes:
    from plotchain.dataset import image_pixels

    return image_pixels.shrunk(image)
