"""From image bytes to ink on paper, and the frame of the plot in it.

Only lightness is used, since re-encoding treats colour worst. Rows count upwards, as a plot's y does.
"""

import io
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from plotchain._util import limits

Floats = NDArray[np.floating[Any]]  # as an image: 0 is white paper, 1 is black
Mask = NDArray[np.bool_]


class UnreadableError(Exception):
    """The picture lacks something that the reading needs."""


class Box(NamedTuple):
    """The outermost pixels of the frame."""

    left: int
    right: int
    bottom: int
    top: int


def decode(image: bytes) -> Floats:
    try:
        with Image.open(io.BytesIO(image), formats=("PNG", "JPEG", "WEBP")) as picture:
            if picture.width * picture.height > limits.IMAGE_PIXELS:
                raise UnreadableError("too large")
            if picture.mode.startswith("I"):
                levels = np.asarray(picture, dtype=np.float32)
                ink = 1 - levels / max(levels.max(), 1)
            elif picture.has_transparency_data:
                grey, opacity = np.moveaxis(np.asarray(picture.convert("RGBA").convert("LA")) / 255, -1, 0)
                ink = (1 - grey) * opacity
            else:
                ink = np.invert(np.asarray(picture.convert("L"))) / np.float32(255)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise UnreadableError("not an image") from error
    return _without_border(ink[::-1])


def find_frame(ink: Floats) -> Box:
    """The axes are the lowest and the leftmost long lines."""
    dark = ink > 0.5
    bottom, (_, right) = _first_long_line(dark)
    left, (_, top) = _first_long_line(dark.T)
    if right - left < 100 or top - bottom < 100:
        raise UnreadableError("no frame")
    return Box(left, right - 1, bottom, top - 1)


def runs(flags: Mask, bridge: float = 0) -> list[tuple[int, int]]:
    """The start and stop of each stretch of true values; gaps of up to `bridge` do not end one."""
    places = np.flatnonzero(flags)
    if not len(places):
        return []
    breaks = np.flatnonzero(np.diff(places) > bridge + 1)
    return list(
        zip(places[np.append(0, breaks + 1)].tolist(), (places[np.append(breaks, -1)] + 1).tolist(), strict=True)
    )


def grown(mask: Mask) -> Mask:
    """With its eight neighbours. Shifted slices are much faster than scipy's dilation."""
    wide = mask.copy()
    for view in (wide, wide.T):
        view[1:] |= view[:-1]
        view[:-1] |= view[1:]
    return wide


def centre(weights: Floats, start: int, stop: int) -> float:
    """The centre of mass of a stretch, to a fraction of a pixel."""
    start = max(start, 0)
    part = weights[start:stop]
    return start + float(part @ np.arange(len(part)) / part.sum())


def _without_border(ink: Floats) -> Floats:
    paper = ink < 0.2
    rows, columns = (np.flatnonzero(paper.mean(axis=axis, dtype=np.float32) > 0.6) for axis in (1, 0))
    if not len(rows) or not len(columns):
        raise UnreadableError("no paper")
    return ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]


def _first_long_line(dark: Mask) -> tuple[int, tuple[int, int]]:
    least = 0.5 * dark.shape[1]
    for row in np.flatnonzero(dark.sum(axis=1) > least):
        for start, stop in runs(dark[row]):
            if stop - start > least:
                return int(row), (start, stop)
    raise UnreadableError("no axis")
