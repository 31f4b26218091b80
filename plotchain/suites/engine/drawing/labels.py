"""Places the names of series, legends and notes, where they touch no other text and cover no read."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from scipy.optimize import isotonic_regression
from scipy.spatial import KDTree

from plotchain.suites.engine.drawing.series import Curve, Marks, Panel, Series
from plotchain.suites.engine.drawing.sheet import Sheet
from plotchain.suites.engine.geometry import (
    Floats,
    Indices,
    Unfair,
    densified,
    distances,
    filled_box,
    inside,
    joined,
    lattice,
    nearest,
    ring,
    unit,
)

_AMPLE_ROOM_PX = 45


class Labels:
    """`printed` is the text that is on the sheet already, `reserved` what must stay in view, and `asked` the reads.

    `wholes` are asked for from end to end. On a sheet that has any, names go where the curves lie flat and far apart,
    hide no bend, and stand nearer to their own series than to any other.
    """

    def __init__(
        self, sheet: Sheet, printed: Floats, reserved: Floats, asked: Mapping[Series, list[Floats]], wholes: Set[Series]
    ) -> None:
        self.sheet, self._printed, self._reserved, self._asked = sheet, printed, reserved, asked
        self._wholes = wholes
        self.boxes: list[Floats] = []
        self.leaders: list[Floats] = []
        self.names: dict[Series, Floats] = {}
        for panel in sheet.frames:
            self._at_ends([curve for curve in panel.curves if curve.label == "start"], 0)
            self._at_ends([curve for curve in panel.curves if curve.label == "end"], -1)
            self._legend(panel, [series for series in panel.series if series.label == "legend"])
        for panel, note in sheet.notes:
            text, size = self._text(note, sheet.style.ink, multialignment="left")
            if (centre := self._free_corner(panel, size)) is None:
                raise Unfair("there is no room for a note")
            self._put(text, centre, size)
        for panel in sheet.frames:
            for series in sorted(panel.series, key=lambda one: one not in asked):
                if series.label == "on":
                    self._on_or_beside(series)

    def _at_ends(self, curves: Sequence[Curve], end: int) -> None:
        """Ends that lie above one another get a column of names, spread out and with leaders where they crowd."""
        columns: list[list[Curve]] = []
        for curve in sorted(curves, key=lambda one: one.points[end, 0]):
            if not columns or curve.points[end, 0] - columns[-1][-1].points[end, 0] > 30:
                columns.append([])
            columns[-1].append(curve)
        for column in columns:
            column.sort(key=lambda one: one.points[end, 1])
            tips = np.array([curve.points[end] for curve in column])
            stack = (self.sheet.style.font_px + 3) * np.arange(len(column))
            heights = isotonic_regression(tips[:, 1] - stack).x + stack
            crowded = np.abs(heights - tips[:, 1]).max() > 3
            for curve, tip, height in zip(column, tips, heights, strict=True):
                text, size = self._text(curve.name, curve.colour)
                side = 1 if tip[0] >= curve.points[:, 0].mean() else -1
                edge = np.array([tip[0] + side * (22 if crowded else 6), height])
                centre = edge + np.array([side * size[0] / 2, 0])
                blocked = joined([self._taken(), curve.panel.ink(but=tuple(column))])
                if distances(filled_box(centre, size - 2), blocked).min() < 2:
                    self._on_or_beside(curve, np.argsort(np.abs(curve.lengths - curve.lengths[end]))[:150:6])
                    continue
                self._put(text, centre, size, curve)
                if crowded:
                    self._lead(tip + np.array([side * 3, 0]), edge)

    def _on_or_beside(self, series: Series, spots: Indices | None = None) -> None:
        text, size = self._text(series.name, series.colour)
        others = joined([self._taken(), series.panel.ink(but=(series,))])
        spots = np.zeros(1, dtype=int) if isinstance(series, Marks) else spots
        if isinstance(series, Curve):
            spots = self._followable(series, spots)
            if self._on(series, text, size, spots, others):
                return
        assert spots is not None
        crowd = series.panel.ink(but=(series,))
        anchors = series.points[spots]
        anchors = anchors[distances(anchors, crowd) > 6] if isinstance(series, Curve) else anchors
        tree = KDTree(joined([others, series.ink]) / (size / 2 + 3))
        start = series.radius if isinstance(series, Marks) else 1.0
        for reach in (start + 7, start + 20, start + 36, start + 56):
            rivals = KDTree(crowd / (size / 2 + reach + 3)) if series in self._wholes else None
            for way in ring(1, 12)[[2, 4, 10, 8, 3, 9, 1, 5, 7, 11, 0, 6]]:
                centres = anchors + way * (reach + (size / 2 / np.maximum(np.abs(way), 1e-6)).min())
                free = (tree.query(centres / (size / 2 + 3), p=np.inf)[0] > 1) & self._fits(series.panel, centres, size)
                if rivals is not None:
                    free &= rivals.query(centres / (size / 2 + reach + 3), p=np.inf)[0] > 1
                for anchor, centre in zip(anchors[free][:3], centres[free][:3], strict=True):
                    leader = densified(anchor + np.outer([start, reach], way))
                    if distances(leader, joined(self.boxes)).min() > 2:
                        self._put(text, centre, size, series)
                        self._lead(leader[0], leader[-1])
                        return
        raise Unfair(f"there is no room for the name of {series}")

    def _followable(self, curve: Curve, spots: Indices | None) -> Indices:
        """Of the places for a name, best first, those from which a reader can follow the curve to its reads."""
        if spots is None:
            spots = np.arange(2, len(curve.points) - 2, max(6, len(curve.points) // 120))
            drawbacks = np.abs(spots / len(curve.points) - 0.72)
            if self._wholes:
                room = distances(curve.points[spots], curve.panel.ink(but=(curve,)), _AMPLE_ROOM_PX) / _AMPLE_ROOM_PX
                drawbacks = drawbacks / 4 + (1 - room) + curve.directions[spots, 1] ** 2 / 2
            spots = spots[np.argsort(drawbacks, kind="stable")]
        if curve in self._asked:
            stretches = np.cumsum(curve.tangles())
            for place in self._asked[curve]:
                spots = spots[stretches[spots] == stretches[nearest(curve.points, place)]]
        return spots

    def _on(self, curve: Curve, text: Text, size: Floats, spots: Indices, others: Floats) -> bool:
        """In a gap of the curve, and along it."""
        along = np.linspace(-size[0] / 2, size[0] / 2, int(size[0] / 5) + 2)
        at = np.searchsorted(curve.lengths, curve.lengths[spots, None] + along * 1.3)
        stretches = curve.points[at[(at[:, 0] > 0) & (at[:, -1] < len(curve.points))]]
        if not len(stretches):
            return False
        centres, ways = stretches.mean(axis=1), unit(stretches[:, -1] - stretches[:, 0])
        spines = centres[:, None] + along[:, None] * ways[:, None]
        bends = np.abs(centres[:, None] + 1.3 * along[:, None] * ways[:, None] - stretches).max(axis=(1, 2))
        room = distances(spines.reshape(-1, 2), others, 30).reshape(len(spines), -1).min(axis=1)
        framed = inside(curve.ax, spines.reshape(-1, 2), size[1] / 2 + 2).reshape(len(spines), -1).all(axis=1)
        hidden_bend_px = 1.5 if self._wholes else 3
        good = np.flatnonzero((room > size[1] / 2 + 3) & (bends < hidden_bend_px) & framed)
        if len(good):
            degrees = (np.degrees(np.arctan2(*ways[good[0]][::-1])) + 90) % 180 - 90
            self._put(text, centres[good[0]], size, curve, degrees)
        return bool(len(good))

    def _legend(self, panel: Panel, listed: Sequence[Series]) -> None:
        if not listed:
            return
        frame = panel.axes[0].bbox
        legend, size = self._legend_of(listed, 1)
        centre = None if self.sheet.style.name == "spreadsheet" else self._free_corner(panel, size)
        if centre is None:
            legend, size = self._legend_of(listed, len(listed))
            if size[0] > frame.width + 40:
                legend, size = self._legend_of(listed, (len(listed) + 1) // 2)
            centre = np.array([frame.x0 + frame.width / 2, frame.y1 + 6 + size[1] / 2])
            while centre[1] < frame.y1 + 70 and distances(filled_box(centre, size), self._taken()).min() < 2.5:
                centre[1] += 4  # above the panel's title, or the angles of a polar plot
        legend.set_bbox_to_anchor(tuple(centre), IdentityTransform())
        self.sheet.overlay.append(legend)
        self.boxes.append(filled_box(centre, size))
        self.names.update(dict.fromkeys(listed, self.boxes[-1]))

    def _legend_of(self, listed: Sequence[Series], columns: int) -> tuple[Legend, Floats]:
        keys, names = [self._key(series) for series in listed], [series.name for series in listed]
        spacing: dict[str, Any] = {"borderpad": 0.3, "labelspacing": 0.3, "columnspacing": 1.0, "handletextpad": 0.4}
        length = 2.8 if any(isinstance(series, Curve) for series in listed) else 1.0
        legend = Legend(self.sheet.figure, keys, names, loc="center", ncols=columns, handlelength=length, **spacing)
        return legend, np.array(legend.get_window_extent().size)

    def _key(self, series: Series) -> Artist:
        if isinstance(series, Curve):
            dashes: Any = (0, series.dashes) if series.dashes else "-"
            return Line2D([], [], color=series.colour, linewidth=series.width, linestyle=dashes)
        assert isinstance(series, Marks)
        key = Line2D([], [], color=series.colour, linestyle="none", markersize=2 * np.abs(series.outline).max())
        face = series.colour if series.filled else self.sheet.style.paper
        key.set(marker=series.outline, markerfacecolor=face, markeredgewidth=1.4)
        return key

    def _free_corner(self, panel: Panel, size: Floats) -> Floats | None:
        frame, half = panel.axes[0].bbox, size / 2 + 8
        centres = lattice(*map(np.linspace, frame.max - half, frame.min + half, (24, 18)))
        tree = KDTree(joined([self._taken(), panel.ink()]) / half, balanced_tree=False)
        centres = centres[(tree.query(centres / half, p=np.inf)[0] > 1) & self._fits(panel, centres, size)]
        outwards = np.abs((centres - frame.min) / frame.size - 0.5).sum(axis=1).round(6)
        return centres[outwards.argmax()] if len(centres) else None

    def _fits(self, panel: Panel, centres: Floats, size: Floats) -> Any:
        corners = lattice([-0.5, 0.5], [-0.5, 0.5]) * size
        return np.all([inside(panel.axes[0], centres + corner, 3) for corner in corners], axis=0)

    def _taken(self) -> Floats:
        return joined([self._printed, self._reserved, *self.boxes, *self.leaders])

    def _text(self, words: str, colour: str, **more: Any) -> tuple[Text, Floats]:
        style = self.sheet.style
        colour = colour if style.name == "instrument" and colour != "black" else style.ink
        text = Text(0, 0, words, color=colour, ha="center", va="center", size=style.font_px - 1, zorder=4, **more)
        text.set(figure=self.sheet.figure, rotation_mode="anchor")
        pad = 3 if self._wholes else 1  # A line that ran up to a name could be taken for a minus sign.
        size = text.get_window_extent().size + np.array([2 * pad + 1, 2 * pad - 1])
        text.set_bbox({"facecolor": style.paper, "edgecolor": "none", "pad": pad})
        return text, size

    def _put(self, text: Text, centre: Floats, size: Floats, named: Series | None = None, degrees: float = 0) -> None:
        text.set(position=tuple(centre), rotation=degrees)
        self.sheet.cover(text)
        self.boxes.append(filled_box(centre, size, degrees))
        if named:
            self.names[named] = self.boxes[-1]

    def _lead(self, start: Floats, stop: Floats) -> None:
        ends = np.array([start, stop])
        self.sheet.cover(Line2D(*ends.T, color=self.sheet.style.ink, linewidth=0.9, snap=False, zorder=3))
        self.leaders.append(densified(ends))
