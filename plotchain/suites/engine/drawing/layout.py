"""Where the panels of a sheet lie."""

from collections.abc import Iterator, Sequence

import numpy as np

Box = tuple[float, float, float, float]  # left, bottom, width and height
Margins = tuple[float, float, float, float]  # left, bottom, right and top


def frames(
    drawing: Box, heights: Sequence[float], widths: Sequence[float], margins: Margins, *, joined: bool
) -> Iterator[Box]:
    """Row by row from the top. `heights` and `widths` are the shares of the rows and of the columns."""
    x, y, width, height = drawing
    left, bottom, right, top = margins
    y += height
    if joined:
        x, y, width, height = x + left, y - top, width - left - right, height - bottom - top
        left = bottom = right = top = 0
    for high in height * np.array(heights) / sum(heights):
        y -= high
        for column, share in enumerate(widths):
            start = x + sum(widths[:column]) * width / sum(widths)
            yield start + left, y + bottom, share * width / sum(widths) - left - right, high - bottom - top
