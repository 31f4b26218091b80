"""A finished picture, and the ink that it holds beyond the blank sheet in the same look."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from matplotlib.colors import to_rgb
from PIL import Image, ImageChops, ImageDraw
from scipy import ndimage

from plotchain.suites.engine.drawing.printing import Print
from plotchain.suites.engine.drawing.series import Curve, Panel, Series
from plotchain.suites.engine.geometry import (
    Floats,
    Indices,
    Mask,
    Unfair,
    distances,
    joined,
    lattice,
    runs,
    sideways,
    unit,
)
from plotchain.suites.engine.looks.finish import Finish

INKED = 0.3  # of the pen's full contrast, which blur and dim light take from
_STRAY_CONTRAST, _STRAY_PIXELS = 60, 22  # more than compression leaves, and larger than dust


@dataclass(frozen=True)
class Trace:
    """For each point of a curve: whether nothing else lies there, whether its ink does, and how far to the side."""

    clear: Mask
    inked: Mask
    offsets: Floats


class Picture:
    def __init__(self, encoded: bytes, printed: Print, finish: Finish) -> None:
        self.labels, self._finish = printed.labels, finish
        try:
            with Image.open(io.BytesIO(encoded)) as image:
                if image.size != finish.size:
                    raise Unfair(f"the picture is {image.size} px, but its item is drawn at {finish.size}")
                self._image = image.convert("RGB")
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise Unfair("the picture does not decode") from error
        self._blank = finish.develop(printed.blank).convert("RGB")
        self._pixels, self._blank_pixels = np.asarray(self._image), np.asarray(self._blank)
        self._traces: dict[Curve, Trace] = {}
        self._centred: dict[Curve, Floats] = {}
        self._explained: set[Panel] = set()

    @cached_property
    def covered(self) -> Floats:
        """Where names, legends and notes hide what is beneath."""
        return joined([*self.labels.boxes, *self.labels.leaders])

    def colours(self, points: Floats, *, blank: bool = False) -> Floats:
        """Red, green and blue at places of the sheet, found through the look's coordinate map."""
        pixels = self._blank_pixels if blank else self._pixels
        places = np.clip(self._finish.to_picture(points) - 0.5, 0, np.array(self._finish.size) - 1.001)
        whole = places.astype(int)
        part = (places - whole).astype(np.float32)
        x, y, right, down = whole[..., 0], whole[..., 1], part[..., :1], part[..., 1:]
        upper = pixels[y, x] * (1 - right) + pixels[y, x + 1] * right
        lower = pixels[y + 1, x] * (1 - right) + pixels[y + 1, x + 1] * right
        return np.asarray(upper * (1 - down) + lower * down)

    def ink(self, series: Series, patches: Floats) -> tuple[Floats, Mask]:
        """For rows of places: how much of the series' colour each has gained, and whether it was bare before."""
        blank = self.colours(patches, blank=True)
        ground = np.median(blank, axis=1, keepdims=True)
        pen = 255 * np.array(to_rgb(series.colour)) - ground
        contrast = np.maximum(np.linalg.norm(pen, axis=-1), 40)
        gained = self.colours(patches) - blank
        towards = (gained * unit(pen)).sum(axis=-1)
        same_hue = towards > 0.7 * np.linalg.norm(gained, axis=-1)
        return same_hue * towards / contrast, np.linalg.norm(blank - ground, axis=-1) < 0.3 * contrast

    def trace(self, curve: Curve) -> Trace:
        if curve not in self._traces:
            steps = np.linspace(-1, 1, 9) * (curve.width / 2 + 2)
            ink, bare = self.ink(curve, curve.points[:, None] + steps[:, None] * sideways(curve.directions)[:, None])
            strongest = ink[:, 2:7].max(axis=1)
            others = joined([curve.panel.ink(but=(curve,)), self.covered])
            inked = strongest > INKED * min(1, curve.width / 2)
            clear = (distances(curve.points, others, 6) > curve.width / 2 + 3) & (inked | bare[:, 3:6].all(axis=1))
            weights = np.maximum(ink - 0.1, 0)
            self._traces[curve] = Trace(clear, inked, weights @ steps / np.maximum(weights.sum(axis=1), 1e-6))
        return self._traces[curve]

    def measured(self, curve: Curve, start: int = 0, stop: int | None = None) -> Floats:
        """The curve's points, moved to the middle of their ink. From `start` to `stop` the ink must be unbroken."""
        trace = self.trace(curve)
        longest = 5 + curve.width * max(curve.dashes[1::2], default=0)
        missing = (trace.clear & ~trace.inked)[start:stop]
        lengths = curve.lengths[start:stop]
        found = np.flatnonzero(trace.clear & trace.inked)
        if len(found) < 5 or any(lengths[last - 1] - lengths[first] > longest for first, last in runs(missing)):
            raise Unfair(f"ink of {curve} is missing")
        if curve not in self._centred:
            self._centred[curve] = self._on_its_ink(curve, found)
        return self._centred[curve]

    def _on_its_ink(self, curve: Curve, found: Indices) -> Floats:
        # Beside a sharp turn the curve's own other flank would pull the middle of the ink towards it.
        reach = curve.width + 3.5
        flanks = curve.points[found] + np.multiply.outer([-reach, reach], sideways(curve.directions[found]))
        alone = np.all(np.asarray(curve.tree.query(flanks, distance_upper_bound=reach)[0]) > reach - 0.5, axis=0)
        found = found[alone] if alone.sum() >= 5 else found
        steady = ndimage.median_filter(self.trace(curve).offsets[found], 9)
        offsets = np.interp(curve.lengths, curve.lengths[found], steady)
        return np.asarray(curve.points + ndimage.uniform_filter1d(offsets, 7)[:, None] * sideways(curve.directions))

    def require_name(self, series: Series) -> None:
        if (box := self.labels.names.get(series)) is not None:
            shades = self.colours(box)
            gained = np.abs(shades - self.colours(box, blank=True)).max()
            if min(gained, np.ptp(shades, axis=0).max()) < _STRAY_CONTRAST:
                raise Unfair(f"the name of {series} is missing")

    def require_no_stray_ink(self, panel: Panel) -> None:
        """Every stroke in the panel belongs to a series or a label that is known."""
        if panel in self._explained:
            return
        red, green, blue = ImageChops.difference(self._image, self._blank).split()
        changed = np.asarray(ImageChops.lighter(ImageChops.lighter(red, green), blue)) > _STRAY_CONTRAST
        known = np.zeros(changed.shape, dtype=np.uint8)
        drawn = self._finish.to_picture(joined([*(one.ink() for one in self.labels.sheet.frames), self.covered]))
        known[tuple(np.clip(drawn.astype(int), 0, np.array(self._finish.size) - 1).T[::-1])] = 1
        corners = self._finish.to_picture(lattice(panel.axes[0].bbox.intervalx, panel.axes[0].bbox.intervaly))
        (left, top), (right, bottom) = corners.min(axis=0).astype(int), corners.max(axis=0).astype(int)
        window = np.s_[max(top, 0) : bottom, max(left, 0) : right]
        # A tilted frame does not fill its window, and compression smears the coloured text that stands beside it.
        frame = Image.new("1", self._finish.size)
        ImageDraw.Draw(frame).polygon(corners[[0, 1, 3, 2]].ravel().tolist(), fill=1)
        changed &= np.asarray(frame)
        strokes, _ = ndimage.label(changed[window] & (ndimage.maximum_filter(known[window], 9) == 0), np.ones((3, 3)))
        if np.bincount(strokes[strokes > 0], minlength=1).max() > _STRAY_PIXELS:
            raise Unfair("the plot has ink that belongs to none of its series")
        self._explained.add(panel)
