"""How a plot looks. Nothing here has a bearing on its answers."""

from typing import NamedTuple

WIDTH, HEIGHT = 960, 640  # small enough that no provider scales the picture down

FONTS = ("DejaVu Sans", "DejaVu Serif")  # both ship with matplotlib
COLOURMAPS = ("viridis", "magma", "cividis", "inferno")
# Curves are dark, guides mid-toned and grids light, so that a plot also reads in greyscale.
CURVE_COLOURS = ("#1a4a9c", "#a31a1a", "#0f5c38", "#5b2c83", "#0b5468", "#2b2b2b")
MARK_COLOUR = "#e8861e"
GUIDE_COLOUR = "#969696"
MAJOR_GRID_COLOUR = "#d2d2d2"
MINOR_GRID_COLOUR = "#ececec"


class Difficulty(NamedTuple):
    name: str
    in_ten: int
    minor_grid: bool
    aids: bool  # the major grid, the guides and the full set of ticks
    noise: float  # from 0 to 1; on a measured curve, the standard deviation in pixels


DIFFICULTIES = (
    Difficulty("clean", in_ten=4, minor_grid=True, aids=True, noise=0.0),
    Difficulty("moderate", in_ten=3, minor_grid=False, aids=True, noise=0.5),
    Difficulty("edge", in_ten=3, minor_grid=False, aids=False, noise=1.0),
)


class Look(NamedTuple):
    difficulty: Difficulty
    font: str
    colour: str
    colourmap: str
    boxed: bool
    noise_seed: int
