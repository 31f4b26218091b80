"""Azimuth cuts of an array on a polar chart. The load is beams that overlap, then lobes to count against a limit."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Problem,
    Sheet,
    Unfair,
    derived,
    peak,
    tally,
    valley,
    x_at,
    y_at,
)
from plotchain.suites.v2.families._antenna_lobes import SECTOR, Cut, beam, gain, large_array, null_angles

LOOKS = ("textbook", "datasheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

BEAMS = (2, 3)  # at the first levels
LOBES = (9, 14, 72, 104, 140, 156, 172, 180)
BANDS = ("2.4 GHz", "3.5 GHz", "5.8 GHz", "9.4 GHz", "14 GHz", "28 GHz")
ANGLES = "Angles are positive clockwise from the top, from −180° to 180°, and the outer ring is 0 dB."


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    simple = level <= len(BEAMS)
    ax = sheet.axes((780, 760) if simple else (880, 860), polar=True, margins=(56, 24, 56, 76))
    ax.set(theta_zero_location="N", theta_direction=-1, xlim=(-np.pi, np.pi), ylim=(-40 if simple else -60, 0))
    spokes = np.arange(-150, 180, 30)
    ax.set_xticks(np.radians(spokes), [f"{angle}°".replace("-", "−") for angle in spokes])
    ax.set_yticks(np.arange(ax.get_ylim()[0] + 5, 0, 5), [])
    ax.grid(alpha={"datasheet": 0.45, "scan": 0.75}.get(sheet.style.name, 1))
    ax.tick_params(axis="x", pad=13)
    box = {"facecolor": sheet.style.paper, "edgecolor": "none", "pad": 0}
    for ring in range(0, int(ax.get_ylim()[0]), -10):
        text = f"−{-ring}" if ring else "0 dB"
        ax.text(np.pi, ring, text, ha="center", va="center", size=sheet.style.font_px - 2, bbox=box)
    sheet.readout(f"Azimuth cut, {dice.choice('band', BANDS)}")
    return (_switched_beams if simple else _against_limit)(dice, level, sheet, ax)


def _draw(sheet: Sheet, ax: Axes, cut: Cut, name: str, reach: float = SECTOR, **pen: Any) -> Curve:
    nulls = cut["nulls_deg"]
    steps = (1 - np.cos(np.linspace(0, np.pi, 20 if len(nulls) > 30 else 80, endpoint=False))) / 2
    degrees = np.append(nulls[:-1, None] + np.diff(nulls)[:, None] * steps, nulls[-1])
    degrees = degrees[np.abs(degrees) <= reach + 1e-6]
    return sheet.curve(ax, np.radians(degrees), gain(cut, degrees), name, label="legend", **pen)


def _level_at(dice: Dice, curve: Curve, reach: int, within: float) -> tuple[Field, int]:
    """The level of a cut at some angle, which is beyond its end if the item asks for an absent value."""
    angles = [angle for angle in range(-160, 161, 5) if (abs(angle) > reach + 30) or abs(angle) < reach - 5]
    angles = [int(one) for one in dice.generator("angle").permutation(angles) if (abs(one) > reach) == dice.absent]
    for angle in angles:
        read = y_at(curve, np.radians(angle), within)
        crowded = read.truth is not None and read.truth < curve.ax.get_ylim()[0] + 12  # by the centre
        if (read.truth is None) == dice.absent and not crowded and read.fair:
            return Field("level_db", f'the level of the cut "{curve.name}" at {angle}°', "dB", read), angle
    raise Unfair("no angle gives a fair level")


def _reach(dice: Dice) -> int:
    """A cut may have been measured over the front alone, whether or not it is asked about beyond that."""
    return dice.choice("reach", [90, 105, 120]) if dice.absent or dice.share("front") < 0.4 else SECTOR


def _switched_beams(dice: Dice, level: int, sheet: Sheet, ax: Axes) -> Problem:
    random, count, lobes = dice.generator("beams"), BEAMS[level - 1], LOBES[level - 1]
    within_db, within_deg = (0.9, 1.8) if level == 1 else (0.7, 1.3)
    even = dice.among_first(len(BEAMS))
    aim, half = even.uniform("aim", -55, 55), even.uniform("width", 12, 46)
    asked = beam(random, lobes, aim, half, 0, even.uniform("side", -22, -6))
    main, highest = np.argsort(-asked["lobes_db"])[:2]
    nulls = asked["nulls_deg"]
    around = [(aim + side * half / 2, -3, 2.4 * within_deg, 0.8) for side in (-1, 1)]
    around += [(nulls[highest : highest + 2].mean(), asked["lobes_db"][highest], 2, 2.2 * within_db)]
    around += [(nulls[main + 1], asked["nulls_db"][main + 1], 4.4 * within_deg, 1)]
    cuts, aims = [asked], [aim]
    for other in random.uniform(-100, 100, 400):
        if len(cuts) < count and np.abs(np.subtract(aims, other)).min() > 26:
            cut = beam(random, lobes, other, half, -random.uniform(0.3, 2.5), random.uniform(-22, -12))
            gaps = [np.abs(gain(cut, at + np.linspace(-w, w, 41)) - db).min() - room for at, db, w, room in around]
            if min(gaps) > 0:
                cuts, aims = [*cuts, cut], [*aims, other]
    if len(cuts) < count:
        raise Unfair("no further beam keeps away from the reads")
    reach, curves = _reach(dice), {}
    for pen, index in enumerate(np.argsort(aims)):
        curves[index] = _draw(sheet, ax, cuts[index], f"Beam {pen + 1}", reach if index == 1 else SECTOR, pen=pen)

    curve, name = curves[0], curves[0].name
    left, right = (
        x_at(curve, -3, within_deg, between=(np.radians(start), np.radians(start + half)), convert=np.degrees)
        for start in (aim - half, aim)
    )
    lobe = peak(curve, "y", within_db, between=tuple(np.radians(nulls[highest : highest + 2])))
    between = np.radians(aim), np.radians(nulls[main + 1 : main + 3].mean())
    null = valley(curve, "x", 2 * within_deg, between=between, convert=np.degrees)
    edge = "the angle at which the main beam of {} is at −3 dB on its {} side, with its sign"
    level_at, angle = _level_at(dice, curves[1], reach, within_db)
    width = derived("cp_right_deg - cp_left_deg")
    fields = [
        Field("beamwidth_deg", f"the full width of the main beam of {name} at −3 dB", "degrees", width),
        Field("side_lobe_db", f"the level of the highest side lobe of {name}, with its sign", "dB", lobe),
        Field(
            "null_deg",
            f"the angle of the first null clockwise from the main beam of {name}, with its sign",
            "degrees",
            null,
        ),
        level_at,
        Field("cp_left_deg", edge.format(name, "anticlockwise"), "degrees", left),
        Field("cp_right_deg", edge.format(name, "clockwise"), "degrees", right),
    ]
    question = f"The polar chart shows beams of a switched-beam array. {ANGLES}"
    params = {"cut": asked, "other": cuts[1], "angle_deg": angle, "reach_deg": reach}
    return Problem("Patterns of a switched-beam array", question, fields, params)


def _against_limit(dice: Dice, level: int, sheet: Sheet, ax: Axes) -> Problem:
    limit, reach = dice.integer("limit", -17, -14), _reach(dice)
    floor = limit - dice.integer("floor", 10, 11)
    cut = large_array(dice, LOBES[level - 1], limit, floor)
    random = dice.generator("cross")
    nulls = np.append(-SECTOR, null_angles(random, -SECTOR, SECTOR, 9))
    heights = floor - 8.5 - random.uniform(0, 10, 9)
    cross = {"nulls_deg": nulls, "nulls_db": heights.min() - random.uniform(2, 5, 10), "lobes_db": heights}
    curve = _draw(sheet, ax, cut, "Co-polar", weight=0.8 if level == 3 else 0.65)
    other = _draw(sheet, ax, cross, "Cross-polar", reach, pen=1 if sheet.style.monochrome else 2, weight=0.8)
    circle = np.radians(np.linspace(-SECTOR, SECTOR, 337))
    sheet.guide(ax, circle, 0 * circle + limit, f"Limit, −{-limit} dB", limit=True, dash=0, label="legend")
    sheet.guide(ax, circle, 0 * circle + floor, f"Floor, −{-floor} dB", dash=2, label="legend")

    def passes(name: str, what: str, ring: float, outwards: bool, start: int, stop: int) -> Field:
        def times(x: Floats, y: Floats) -> float:
            turns = np.flatnonzero(np.diff((y > ring) == outwards, prepend=False, append=False))
            middles = np.degrees(x[turns[::2]] + x[turns[1::2] - 1]) / 2
            return float(np.sum((middles > start) & (middles < stop) & (np.abs(middles) > 1)))  # not the main beam

        return Field(name, f"the number of {what} between {start}° and {stop}°", "", tally(curve, times))

    lobes, dips = "co-polar side lobes that peak above the limit", "co-polar nulls that dip below the floor"
    level_at, angle = _level_at(dice, other, reach, 0.9)
    fields = [
        passes("right_lobes", lobes, limit, True, 0, 180),
        passes("left_lobes", lobes, limit, True, -180, 0),
        passes("right_nulls", dips, floor, False, 0, 180),
        passes("left_nulls", dips, floor, False, -180, 0),
        level_at,
        passes("cp_front_right_lobes", lobes, limit, True, 0, 90),
        passes("cp_front_left_lobes", lobes, limit, True, -90, 0),
    ]
    if level == 3:
        del fields[2:4]
    question = (
        "The polar chart shows the pattern of a large array, and two circles: a limit for its side lobes and a floor "
        f"for its nulls. {ANGLES} Above means further from the centre. The main beam, at 0°, is not a side lobe."
    )
    params = {"cut": cut, "other": cross, "angle_deg": angle, "reach_deg": reach, "limit_db": limit}
    return Problem(
        "Side lobes of a cylindrical array", question, fields, {**params, "floor_db": floor if level > 3 else None}
    )
