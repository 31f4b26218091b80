"""What a family draws on: ordinary matplotlib axes, and series that the engine knows the places of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from plotchain.suites.engine.drawing.layout import Margins, frames
from plotchain.suites.engine.drawing.series import SHAPES, ColourField, Curve, Label, Marks, Panel
from plotchain.suites.engine.geometry import Floats, Unfair, densified, inside, to_pixels
from plotchain.suites.engine.looks.furniture import READOUT_PX
from plotchain.suites.engine.looks.style import DASHES, Style

COLOUR_STEPS = 160  # leaves room for text in a palette of 256
# Viewers shrink larger pictures. The widest looks add this much around the drawing.
_LONGEST_SIDE, _MOST_PIXELS, _WIDEST_LOOK = 1568, 1_160_000, (200, 210)


class Sheet:
    def __init__(self, style: Style, scale: float = 1.0) -> None:
        self.style = style
        self.figure = Figure(dpi=72)
        self.canvas = FigureCanvasAgg(self.figure)
        self.frames: list[Panel] = []
        self.colour_fields: list[ColourField] = []
        self.notes: list[tuple[Panel, str]] = []
        self.readouts: list[tuple[str, str]] = []
        # Drawn after all else, so that the proof can have the sheet without them.
        self.overlay: list[Artist] = []
        self._scale = scale
        self._calibrations: dict[Axes, list[float]] = {}

    def axes(self, size: tuple[int, int] = (900, 620), **layout: Any) -> Axes:
        """The only panel. It takes the keywords of `panels`."""
        return self.panels(1, 1, size, **layout)[0]

    def panels(
        self,
        rows: int,
        columns: int,
        size: tuple[int, int] = (1060, 690),
        *,
        margins: Margins = (78, 56, 28, 38),
        heights: Sequence[float] | None = None,
        widths: Sequence[float] | None = None,
        polar: bool = False,
        joined: bool = False,
    ) -> list[Axes]:
        """Row by row. `margins` (left, bottom, right, top) surround each panel, or all of them if they are `joined`."""
        drawing = (self.style.pads[0], self.style.pads[1] + READOUT_PX, *self._resize(size))
        for box in frames(drawing, heights or [1] * rows, widths or [1] * columns, margins, joined=joined):
            self.frames.append(Panel([self._add_axes(*box, polar=polar)]))
        return [panel.axes[0] for panel in self.frames]

    def twin(self, ax: Axes) -> Axes:
        """A second vertical axis, on the right."""
        twin = ax.twinx()
        twin.grid(False, which="both")
        self.panel_of(ax).axes.append(twin)
        return twin

    def curve(
        self,
        ax: Axes,
        x: ArrayLike,
        y: ArrayLike,
        name: str = "",
        *,
        pen: int = 0,
        dash: int | None = None,
        label: Label = "on",
        weight: float = 1.0,
        colour: str | None = None,
    ) -> Curve:
        """Curves with one `pen` look the same. Pens differ in colour, or in dashes where the look has no colours."""
        dashes = DASHES[(pen // len(self.style.palette) if dash is None else dash) % len(DASHES)]
        width = max(1.2, self.style.line_px * weight)
        return self._line(ax, x, y, name, label, colour or self.style.colour(pen), width, dashes, False)

    def guide(
        self,
        ax: Axes,
        x: ArrayLike,
        y: ArrayLike,
        name: str = "",
        *,
        limit: bool = False,
        dash: int = 1,
        label: Label = "on",
        colour: str | None = None,
    ) -> Curve:
        """A thin line of construction, or a bolder limit. Unlike a curve, it may pass near a read."""
        colour = colour or (self.style.limit if limit else self.style.ink)
        return self._line(ax, x, y, name, label, colour, 2.05 if limit else 1.45, DASHES[dash], True)

    def marks(
        self,
        ax: Axes,
        x: ArrayLike,
        y: ArrayLike,
        name: str = "",
        *,
        shape: str = "o",
        pen: int = 0,
        filled: bool = False,
        size: float = 10,
        label: Label = "legend",
        colour: str | None = None,
    ) -> Marks:
        if shape not in SHAPES:
            raise ValueError(f"the shape of a mark is one of {', '.join(SHAPES)}, not {shape!r}")
        colour, panel, points = colour or self.style.colour(pen), self.panel_of(ax), self._placed(ax, x, y)
        marks = Marks(panel, ax, name, label if name else None, colour, points[inside(ax, points)], shape, size, filled)
        path = Path.make_compound_path(*(Path(point + marks.outline, closed=True) for point in marks.points))
        face = "none" if shape == "spot" else colour if filled else self.style.paper
        if shape == "spot":  # a dark rim shows on any colour
            self.cover(PathPatch(path, facecolor=face, edgecolor="black", linewidth=3.4, zorder=3))
        self.cover(PathPatch(path, facecolor=face, edgecolor=colour, linewidth=1.4, snap=False, zorder=3))
        panel.marks.append(marks)
        return marks

    def colours(
        self, ax: Axes, values: ArrayLike, limits: tuple[float, float], label: str, *, cmap: str = "inferno"
    ) -> ColourField:
        """Fills the axes, with the first row at the bottom. Its bar needs a right margin of about 120 px."""
        self._placed(ax, [], [])
        cells = np.clip(np.asarray(values, dtype=float), *limits)
        image = ax.imshow(
            cells,
            colormaps[cmap].resampled(COLOUR_STEPS),
            aspect=ax.get_aspect(),
            interpolation="bilinear",
            interpolation_stage="data",
            origin="lower",
            extent=(0, 1, 0, 1),
            transform=ax.transAxes,
        )
        image.set_clim(*limits)
        ax.grid(False, which="both")
        bar = self._add_axes(ax.bbox.x1 + 20, ax.bbox.y0, 26, ax.bbox.height)
        self.figure.colorbar(image, cax=bar, label=label)
        bar.tick_params(direction="out", length=5)
        self.colour_fields.append(ColourField(self.panel_of(ax), ax, cells, image, bar))
        return self.colour_fields[-1]

    def note(self, ax: Axes, text: str) -> None:
        """Text inside the frame, such as test conditions, wherever it covers nothing."""
        self.notes.append((self.panel_of(ax), text))

    def readout(self, text: str, *, pen: int | None = None) -> None:
        """Text in a row below the drawing, such as a channel's units per division."""
        self.readouts.append((text, self.style.ink if pen is None else self.style.colour(pen)))

    def panel_of(self, ax: Axes) -> Panel:
        for panel in self.frames:
            if ax in panel.axes:
                return panel
        raise ValueError("series belong on axes from sheet.axes, sheet.panels or sheet.twin")

    def cover(self, artist: Artist) -> None:
        """Adds an artist, placed in pixels, to the overlay."""
        artist.set_transform(IdentityTransform())
        artist.set_figure(self.figure)
        self.overlay.append(artist)

    def check_calibration(self) -> None:
        for ax, before in self._calibrations.items():
            if not np.allclose(_calibration(ax), before):
                raise ValueError("the limits, scale or aspect of axes changed after a series was drawn on them")

    def _line(
        self,
        ax: Axes,
        x: ArrayLike,
        y: ArrayLike,
        name: str,
        label: Label,
        colour: str,
        width: float,
        dashes: tuple[float, ...],
        is_guide: bool,
    ) -> Curve:
        corners = self._placed(ax, x, y)
        points = densified(corners)
        points = points[inside(ax, points)]
        if len(points) < 5:
            raise Unfair(f"{name or 'a curve'} lies outside its axes")
        line = Line2D(*corners.T, color=colour, linewidth=width, snap=False, zorder=1 if is_guide else 2)
        line.set(linestyle=(0, dashes) if dashes else "-", solid_capstyle="round", solid_joinstyle="round")
        line.set_clip_path(ax.patch)
        self.cover(line)
        panel = self.panel_of(ax)
        panel.curves.append(Curve(panel, ax, name, label if name else None, colour, points, width, dashes, is_guide))
        return panel.curves[-1]

    def _placed(self, ax: Axes, x: ArrayLike, y: ArrayLike) -> Floats:
        if ax.get_autoscaley_on() or (ax.name != "polar" and self.panel_of(ax).axes[0].get_autoscalex_on()):
            raise ValueError("set the limits of both axes before drawing a series on them")
        ax.set_autoscale_on(False)
        if ax not in self._calibrations:
            self._calibrations[ax] = _calibration(ax)
        return to_pixels(ax, x, y)

    def _resize(self, size: tuple[int, int]) -> tuple[float, float]:
        if self.frames:
            raise ValueError("a sheet is laid out once: ask for all of its panels in one call")
        widest = np.add(size, _WIDEST_LOOK)
        if widest.max() > _LONGEST_SIDE or widest.prod() > _MOST_PIXELS:
            raise ValueError(f"a drawing of {size} px is too large; (1080, 690), (880, 860) and (1360, 530) fit")
        width, height = (round(side * self._scale) for side in size)
        left, bottom, right, top = self.style.pads
        self.figure.set_size_inches(
            (width + left + right + 1e-6) / 72, (height + bottom + top + READOUT_PX + 1e-6) / 72
        )
        return width, height

    def _add_axes(self, x: float, y: float, width: float, height: float, *, polar: bool = False) -> Axes:
        left, bottom, across, up = np.round([x, y, width, height]) / np.tile(self.figure.bbox.size, 2)
        return self.figure.add_axes((left, bottom, across, up), polar=polar)


def _calibration(ax: Axes) -> list[float]:
    xs, ys = (np.linspace(*limits, 4) for limits in (ax.get_xlim(), ax.get_ylim()))
    return [*xs, *ys, *to_pixels(ax, xs, ys).ravel()]
