"""A thermogram of a board or a heated plate in steady state. The load is sources of heat, and reads of colour."""

import numpy as np
from matplotlib.ticker import MaxNLocator
from scipy import fft, ndimage

from plotchain.suites.engine.api import (
    ColourField,
    Dice,
    Field,
    Floats,
    Problem,
    Read,
    Sheet,
    Unfair,
    absent,
    colour_at,
    field_statistic,
)

LOOKS = ("textbook", "instrument", "photo")
HIGHEST_LEVEL = 8

WIDTH_MM, HEIGHT_MM = 160, 120  # in cells of a millimetre
ZOOMS = (0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4)  # the size that is shown, over that which is computed
PARTS = (3, 5, 8, 12, 16, 20, 25, 30)
SPOTS_ASKED = (2, 3, 5, 7, 12, 13, 13, 13)
SHARE_OF_BAR = (0.07, 0.055, 0.04, 0.034, 0.028, 0.028, 0.028, 0.028)
AREA_TOLERANCE = (6, 5, 4, 3.5, 2.5, 2.5, 2.5, 2.5)  # percent
# The title, what it shows, and the range of the colour bar's lowest temperature.
SUBJECTS = (
    ("Board temperature in a cold-start test", "circuit board", -65, -15),
    ("Board temperature at full load", "circuit board", 10, 70),
    ("Downhole tool board in the oven test", "circuit board", 100, 160),
    ("Press platen with its heaters on", "platen", 180, 280),
    ("Hearth plate with its heaters on", "plate", 300, 440),
    ("Wafer chuck with its heaters on", "chuck", 460, 620),
)
SPOTS_APART_MM = 15


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random = dice.generator("board")
    ax = sheet.axes((860, 580) if level < 3 else (940, 640), margins=(72, 56, 120, 16))
    ax.set(xlim=(0, WIDTH_MM), ylim=(0, HEIGHT_MM), xlabel="x (mm)", ylabel="y (mm)", aspect="equal")
    ax.tick_params(direction="out")
    zoom = dice.choice("size", ZOOMS)
    for axis, side in ((ax.xaxis, WIDTH_MM), (ax.yaxis, HEIGHT_MM)):
        axis.set_ticks(range(0, side + 1, 20), [f"{zoom * mm:g}" for mm in range(0, side + 1, 20)])

    parts = _parts(random, PARTS[level - 1])
    spread_mm = dice.uniform("spread", 16, 30) / level**0.35
    (title, subject, coldest, hottest), share = dice.split("subject", SUBJECTS)
    low, span = 5 * round((coldest + share * (hottest - coldest)) / 5), 10 * dice.integer("span", 2, 8)
    rise = _rise(parts, spread_mm)
    gain = span * dice.uniform("hottest", 0.85, 0.96) / np.ptp(rise)
    ambient = low + 0.03 * span - gain * rise.min()
    board = ambient + gain * rise
    cmap = (
        "turbo" if level == 1 else dice.choice("palette", ["inferno", "plasma", "inferno", "turbo"][: 4 - level // 4])
    )
    field = sheet.colours(ax, board, (low, low + span), "Temperature (°C)", cmap=cmap)
    field.bar.yaxis.set_major_locator(MaxNLocator(12, steps=[1, 2, 5, 10]))
    sheet.readout(f"ε = {dice.uniform('emissivity', 0.9, 0.97):.2f}")
    sheet.readout(f"Distance {dice.uniform('distance', 0.3, 0.8):.1f} m")

    asked, tolerance = SPOTS_ASKED[level - 1], round(SHARE_OF_BAR[level - 1] * span, 2)
    aims = [low + span * dice.uniform(f"spot{index}", 0.12, 0.88) for index in range(asked + 1)]
    places: list[Floats | None] = [*_spots(random, field, aims, tolerance)]
    if dice.absent:
        places[dice.integer("missing", 1, asked - 1)] = None
    # Letters, since a reader would take temperature_1 for the ring numbered 1.
    names = [f"Sp {letter}" for letter in random.permutation(list("ABCDEFGHJKLMNPRS"[: asked + 3]))]
    spots = [
        None
        if place is None
        else sheet.marks(ax, place[0], place[1], name, shape="spot", size=15, colour="white", label="on")
        for name, place in zip(names, places, strict=False)
    ]
    fields = [
        Field(
            f"temperature_{index + 1}_c",
            f"the temperature at the centre of the ring {names[index]}",
            "°C",
            absent(sheet, names[index]) if spot is None else colour_at(field, spot, tolerance),
        )
        for index, spot in enumerate(spots[:asked])
    ]

    # A low limit runs through the plate's even background, where no picture can place it. So raise it until one can.
    within, whole_cm2 = AREA_TOLERANCE[level - 1] / 100, zoom**2 * WIDTH_MM * HEIGHT_MM / 100

    def hot_area(limit: float, share_of_width: float) -> Read:
        def area(x: Floats, _: Floats, values: Floats) -> float:
            return share_of_width * whole_cm2 * float(np.mean(values[x < share_of_width * WIDTH_MM] > limit))

        return field_statistic(field, area, within * share_of_width * whole_cm2)

    for hot_share in dice.uniform("area", 0.05, 0.85) * 0.75 ** np.arange(6):
        limit = round(float(np.quantile(board, 1 - hot_share)))
        whole, left = hot_area(limit, 1), hot_area(limit, 0.5)
        if whole.fair and left.fair:
            break
    over = f"that is hotter than {limit} °C"
    fields += [
        Field("hot_area_cm2", f"the area of the whole {subject} {over}", "cm²", whole),
        Field("cp_left_hot_area_cm2", f"the area in the {subject}'s left half {over}", "cm²", left),
    ]
    params = {"parts": parts, "spread_mm": spread_mm, "gain": gain, "ambient_c": ambient, "limit_c": limit}
    question = f"The thermal image shows a whole {subject}. Read its temperatures from the colour bar."
    return Problem(title, question, fields, {**params, "spots_mm": places[:asked], "zoom": zoom})


def _parts(random: np.random.Generator, count: int) -> list[list[float]]:
    """The left, bottom, width and height of each, and the heat that it gives off for its area."""
    parts: list[list[float]] = []
    taken = np.zeros((HEIGHT_MM, WIDTH_MM), dtype=bool)
    while len(parts) < count:
        width, height = random.integers(7, 30 - count // 2, 2).tolist()
        x, y = random.integers(4, (WIDTH_MM - width - 4, HEIGHT_MM - height - 4)).tolist()
        if not taken[y - 3 : y + height + 3, x - 3 : x + width + 3].any():
            taken[y : y + height, x : x + width] = True
            parts.append([x, y, width, height, random.uniform(0.4, 1) * 15 / np.sqrt(width * height)])
    return parts


def _rise(parts: list[list[float]], spread_mm: float) -> Floats:
    """A thin plate with insulated edges that loses heat from its faces. A package is warmer than the board under it."""
    heat = np.zeros((HEIGHT_MM, WIDTH_MM))
    for *box, flux in parts:
        x, y, width, height = map(int, box)
        heat[y : y + height, x : x + width] = flux
    up, across = (2 - 2 * np.cos(np.pi * np.arange(cells) / cells) for cells in heat.shape)
    plate = fft.idctn(fft.dctn(heat) / (1 + spread_mm**2 * (up[:, None] + across)))
    return np.asarray(plate + 0.05 * ndimage.gaussian_filter(heat, 0.7))


def _spots(random: np.random.Generator, field: ColourField, aims: list[float], tolerance: float) -> list[Floats]:
    """For each aim a place of about that temperature, where the colour is even and tells its neighbours apart."""
    board, places = field.values, random.uniform(8, (WIDTH_MM - 8, HEIGHT_MM - 8), (1500, 2))
    cells = tuple(places.astype(int).T[::-1])
    free = ndimage.morphological_gradient(board, (3, 3))[cells] < 0.8 * tolerance
    spots = []
    for aim in aims:
        nearest = places[free][np.argsort(np.abs(board[cells][free] - aim), kind="stable")]
        if (spot := next((one for one in nearest[::3] if colour_at(field, tuple(one), tolerance).fair), None)) is None:
            raise Unfair("there is no room for another spot")
        spots.append(spot)
        free &= np.hypot(*(places - spots[-1]).T) > SPOTS_APART_MM
    return spots
