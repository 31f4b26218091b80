"""The built-in tool, which shows a part of the plot enlarged."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from plotchain._util.reading import to_number
from plotchain.dataset.boxes import Box
from plotchain.models.messages import Tool
from plotchain.models.trace import EDGES, ZOOM
from plotchain.running.tools.arguments import BadCall

# Takes a box and the longest side of the result.
Cutter = Callable[[Box, int], bytes]

# No vendor scales a picture of this size down, and every zoom costs about the same.
_PIXELS = 800_000
_LONGEST_SIDE = 1568
# Some servers reject a picture with a side under 28 pixels.
_SHORTEST_SIDE = 32

_DECLARATION = Tool(
    ZOOM,
    "Returns a part of the plot, enlarged. Give the part's edges as fractions of the whole original picture, measured "
    "from its top left corner, and never of an earlier zoom. The result shows exactly that part, so it has the axes' "
    "labels only if they lie within it. You may ask for several parts at once. Parts with the same left and right line "
    "up, as do those with the same top and bottom, so a second part can show the axis unless the plot is tilted. Parts "
    "that share an edge do not overlap, which helps in counting.",
    {
        "type": "object",
        "properties": {
            "left": {"type": "number", "description": "From 0, the picture's left edge, to 1, its right edge."},
            "top": {"type": "number", "description": "From 0, the picture's top edge, to 1, its bottom edge."},
            "right": {"type": "number", "description": "Greater than left, and at most 1."},
            "bottom": {"type": "number", "description": "Greater than top, and at most 1."},
        },
        "required": list(EDGES),
    },
)


def declaration(picture_size: tuple[int, int] | None) -> Tool:
    """A model that has found a place in pixels needs the picture's size to aim its first zoom."""
    if picture_size is None:
        return _DECLARATION
    return replace(_DECLARATION, description=f"{_DECLARATION.description} {_size_in_words(picture_size)}")


def zoom(arguments: Mapping[str, Any], seen_size: tuple[int, int], cut: Cutter, side_limit: int) -> tuple[bytes, str]:
    """Returns the part and its caption. `seen_size` is that of the picture which the model was sent. Raises BadCall."""
    box = _box_in(arguments)
    width = box.width * seen_size[0]
    height = box.height * seen_size[1]
    if min(width, height) < 1:
        raise BadCall("The part is less than a pixel across. Choose a larger one.")
    scale = min(math.sqrt(_PIXELS / (width * height)), min(_LONGEST_SIDE, side_limit) / max(width, height))
    if min(width, height) * scale < _SHORTEST_SIDE:
        raise BadCall(f"The part is too thin. Make it {'wider' if width < height else 'taller'}.")
    return cut(box, round(max(width, height) * scale)), _caption(box, seen_size)


def _caption(box: Box, seen_size: tuple[int, int]) -> str:
    """Several parts of one plot look alike, and few of them have an axis."""
    edges = ", ".join(f"{name} {edge:g}" for name, edge in zip(EDGES, box, strict=True))
    return f"This part has the edges {edges}. {_size_in_words(seen_size)}"


def _size_in_words(size: tuple[int, int]) -> str:
    width, height = size
    return f"The original picture is {width} pixels wide and {height} high."


def _box_in(arguments: Mapping[str, Any]) -> Box:
    edges = []
    for name in EDGES:
        edge = to_number(arguments.get(name))
        if edge is None:
            raise BadCall(f"{name} must be a number. Give left, top, right and bottom.")
        if not 0 <= edge <= 1:
            raise BadCall(f"{name} is {edge:g}, but must be a fraction of the picture, from 0 to 1.")
        edges.append(edge)
    left, top, right, bottom = edges
    if left >= right:
        raise BadCall("left must be less than right.")
    if top >= bottom:
        raise BadCall("top must be less than bottom, since both count down from the picture's top edge.")
    return Box(left, top, right, bottom)
