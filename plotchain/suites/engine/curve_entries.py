"""What an item's line says about its curves: their axes, where those lie in the picture, and the curves not asked."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from plotchain.suites.engine.geometry import lattice
from plotchain.suites.engine.looks.finish import Finish
from plotchain.suites.engine.problem import Field
from plotchain.suites.engine.reads.outline import outline
from plotchain.suites.engine.reads.whole import WholeRead

_CORNERS = ("origin", "x_end", "y_end", "far_corner")


def curve_entries(fields: Sequence[Field], finish: Finish) -> dict[str, Any]:
    """Returns the line's `curves` and `other_curves`, or nothing if it asks only for numbers."""
    wholes = [(field, field.read) for field in fields if isinstance(field.read, WholeRead)]
    if not wholes:
        return {}
    asked = {series for _, read in wholes for series in read.series}
    others = {one.name: one for _, read in wholes for one in read.neighbours() if one.name and one not in asked}
    return {
        "curves": {field.name: _description(read, field.x_unit, finish) for field, read in wholes},
        "other_curves": {name: outline(series)[0] for name, series in others.items()},
    }


def _description(read: WholeRead, x_unit: str, finish: Finish) -> dict[str, Any]:
    field = read.field()
    corners = finish.to_picture(lattice(read.ax.bbox.intervalx, read.ax.bbox.intervaly)) / np.array(finish.size)
    return {
        "shape": field.shape,
        "x_axis": field.x_axis.stored(),
        "y_axis": field.y_axis.stored(),
        "x_unit": x_unit,
        "traced": False,
        "frame": dict(zip(_CORNERS, corners.round(5).tolist(), strict=True)),
    }
