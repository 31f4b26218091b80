"""Lines and text on a matplotlib figure, placed in pixels from the lower left corner.

There is no `Axes`: building one, with an object for every tick, takes longer than all the rest of a plot.
"""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike, NDArray

from plotchain.suites.v1.style import HEIGHT, WIDTH

Segment = tuple[float, float, float, float]  # x0, y0, x1, y1

TEXT_SIZE = 18


class Paper:
    def __init__(self, font: str) -> None:
        # At 72 dpi a point is a pixel, so widths and font sizes are in pixels too.
        self.figure = Figure(figsize=(WIDTH / 72, HEIGHT / 72), dpi=72)
        self._agg = FigureCanvasAgg(self.figure)
        self._font = font

    def font(self, size: float) -> FontProperties:
        return FontProperties(family=[self._font], size=size)

    def line(self, xs: ArrayLike, ys: ArrayLike, **look: Any) -> Line2D:
        line = Line2D(np.atleast_1d(xs), np.atleast_1d(ys), **look)
        self._add(line)
        return line

    def rules(self, segments: Iterable[Segment], colour: str, width: float = 1, **look: Any) -> Line2D:
        """Many straight lines as one artist."""
        ends = np.array([(x0, y0, x1, y1, np.nan, np.nan) for x0, y0, x1, y1 in segments]).reshape(-1, 2)
        return self.line(ends[:, 0], ends[:, 1], color=colour, linewidth=width, solid_capstyle="butt", **look)

    def text(self, x: float, y: float, text: str, size: float = TEXT_SIZE, **look: Any) -> Text:
        label = Text(x, y, text, fontproperties=self.font(size), parse_math=False, **look)
        self._add(label)
        return label

    def picture(self, x: int, y: int, colours: ArrayLike) -> None:
        self.figure.figimage(colours, x, y, origin="lower", zorder=0)

    def legend(self, right: float, bottom: float, entries: Mapping[str, Line2D]) -> None:
        self.figure.legend(
            entries.values(),
            entries.keys(),
            loc="lower right",
            bbox_to_anchor=(right / WIDTH, bottom / HEIGHT),
            ncols=len(entries),
            prop=self.font(16),
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            handletextpad=0.4,
            columnspacing=1,
        )

    def pixels(self) -> NDArray[np.uint8]:
        self._agg.draw()  # type: ignore[no-untyped-call]
        return np.asarray(self._agg.buffer_rgba())  # type: ignore[no-untyped-call]

    def _add(self, artist: Line2D | Text) -> None:
        artist.set_transform(IdentityTransform())
        self.figure.add_artist(artist)
