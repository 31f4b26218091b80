"""Reads tick labels and units by comparing their shapes with text set in the DejaVu fonts."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from plotchain.suites.v1.reference.picture import Floats, UnreadableError, grown, runs

_FONTS = ("DejaVuSans.ttf", "DejaVuSerif.ttf")
_DIGITS = tuple("0123456789")
_EXPONENTS = tuple("⁰¹²³⁴⁵⁶⁷⁸⁹")
_SUFFIXES = {"k": 1e3, "M": 1e6}
_PREFIXES = {"": 1.0, "k": 1e3, "m": 1e-3, "µ": 1e-6}
_LEAST_LIKENESS = 0.75
_ROWS, _COLUMNS = (np.linspace(-2.3, 2.3, count)[:, None] for count in (24, 36))  # in standard deviations


def read_number(label: Floats) -> float | None:
    """A label such as −2.5, 20k or 10⁵."""
    label = _cropped(label)
    height = len(label)
    text, exponent = "", ""
    for start, stop in runs(label.sum(axis=0) > 0.5):
        glyph = label[:, start:stop]
        rows = np.flatnonzero(glyph.max(axis=1) > 0.5 * glyph.max())
        if rows[-1] - rows[0] < 0.3 * height:
            text += "." if rows[0] < 0.2 * height else "-"
        elif rows[0] > 0.25 * height:
            exponent += str(_EXPONENTS.index(found)) if (found := _closest([glyph], _EXPONENTS)) else "?"
        else:
            text += _closest([glyph], (*_DIGITS, *_SUFFIXES)) or "?"
    try:
        if exponent:
            return float(float(text) ** int(exponent))
        return float(text[:-1]) * _SUFFIXES[text[-1]] if text[-1:] in _SUFFIXES else float(text)
    except (ValueError, OverflowError):
        return None


def read_unit(title: Floats, base: str) -> float:
    """How many of the base unit the one in an axis title is: 0.001 for "Current (mA)" and the base A."""
    sizes = {"(mm/mm)": 1.0, "(%)": 0.01} if base == "mm/mm" else {f"({p}{base})": n for p, n in _PREFIXES.items()}
    title = _cropped(title)
    # The unit may start at any glyph: spaces are too narrow to be told from the gaps inside a word.
    glyphs = runs(title.sum(axis=0) > 0.5)[-max(map(len, sizes)) - 2 :]
    endings = [title[:, start : glyphs[-1][1] + 1] for start, _ in glyphs]
    if endings and (unit := _closest(endings, tuple(sizes))):
        return sizes[unit]
    raise UnreadableError("unknown unit")


def _cropped(ink: Floats) -> Floats:
    """Without the specks that compression leaves, and without the empty rows above and below."""
    ink = ink * (ink > 0.15) * grown(ink > 0.45)
    rows = np.flatnonzero((ink > 0.3).any(axis=1))
    return ink[rows[0] : rows[-1] + 1] if len(rows) else ink[:0]


def _closest(inks: list[Floats], candidates: tuple[str, ...]) -> str | None:
    likeness = np.max([_templates(candidates) @ _shape(ink) for ink in inks], axis=0)
    return candidates[likeness.argmax() // len(_FONTS)] if likeness.max() > _LEAST_LIKENESS else None


def _shape(ink: Floats) -> Floats:
    """The ink resampled about its centre of mass and by its spread, so that neither place nor size counts."""
    stations = []
    for profile, grid in ((ink.sum(axis=1), _ROWS), (ink.sum(axis=0), _COLUMNS)):
        places = np.arange(len(profile))
        mean = profile @ places / profile.sum()
        spread = np.sqrt(profile @ (places - mean) ** 2 / profile.sum())
        # Each station averages over a fixed share of the spread, which blurs large and small text alike.
        offsets = mean + spread * grid - places
        stations.append(np.exp(-0.5 * (offsets / max(spread * 5 / len(grid), 0.5)) ** 2))
    shape = (stations[0] @ ink @ stations[1].T).ravel()
    shape -= shape.mean()
    return np.asarray(shape / np.linalg.norm(shape))


@cache
def _templates(texts: tuple[str, ...]) -> Floats:
    return np.array([_shape(_typeset(text, font)) for text in texts for font in _FONTS])


def _typeset(text: str, font: str) -> Floats:
    """Set large and then reduced, so that hinting does not bend the shapes."""
    matplotlib = find_spec("matplotlib")  # only for its font files: importing it would take half a second
    if not (matplotlib and matplotlib.origin):
        raise UnreadableError("no fonts")
    face = ImageFont.truetype(Path(matplotlib.origin).with_name("mpl-data") / "fonts" / "ttf" / font, 72)
    page = Image.new("L", (80 * len(text) + 16, 112))
    ImageDraw.Draw(page).text((8, 8), text, fill=255, font=face)
    return np.asarray(page.reduce(4), dtype=np.float64)[::-1] / 255
