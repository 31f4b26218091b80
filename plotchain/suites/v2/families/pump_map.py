"""A centrifugal pump's map: impeller trims against system curves, with efficiency, power and NPSH.

The load is trims, contours and steps of the chain. From level 4 the map is of a station's variable-speed pumps, and
hundreds of their logged operating points are counted against the preferred operating region.
"""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from scipy.spatial import KDTree

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Mask,
    Problem,
    Sheet,
    Unfair,
    absent,
    count,
    crossing,
    first_fair,
    spaced,
    to_pixels,
    y_at,
)
from plotchain.suites.v2.families._pump import UNITS, Pump, Units, sized

LOOKS = ("textbook", "datasheet", "spreadsheet", "scan", "photo")
HIGHEST_LEVEL = 8

TRIMS = (3, 4, 6)
SYSTEMS = (1, 2, 3)
TOLERANCE_PX = (6, 5, 5)
FIRST_LOG = 4
# Marks, pumps, and counts that are asked.
LOGS = {4: (400, 4, 3), 5: (720, 4, 4), 6: (760, 5, 5), 7: (760, 5, 8), 8: (760, 5, 10)}
RUNOUT = 1.45  # where a curve ends, in flows at best efficiency
MARK_PX = 9.5


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    units = dice.choice("units", UNITS)
    widest, highest = 10 * dice.choice("flows", units.flow_steps), 8 * dice.choice("heads", units.head_steps)
    ranges = {"hump": (0, 0.08), "power": (2.1, 2.6), "saddle": (0, 0.03), "peak": (62, 88), "trim_loss": (0.3, 0.45)}
    shape = {name: dice.uniform(name, *limits) for name, limits in ranges.items()}
    fill = (0.9, 0.93) if level >= FIRST_LOG else (0.78, 0.86)
    pump = Pump(widest * dice.uniform("best", 0.58, 0.62), highest * dice.uniform("shut_off", *fill), **shape)
    if level >= FIRST_LOG:
        axes = [sheet.axes((1080, 690), margins=(70, 56, 28, 40))]
    else:
        axes = sheet.panels(2, 1, (880, 820), margins=(72, 58, 72, 38), heights=(2.2, 1), joined=True)
    for ax in axes:
        ax.set(xlim=(0, widest), xticks=np.linspace(0, widest, 11))
        ax.tick_params(labelbottom=ax is axes[-1])
    axes[0].set(ylim=(0, highest), yticks=np.linspace(0, highest, 9), ylabel=f"Total head ({units.head})")
    axes[-1].set_xlabel(f"Flow ({units.flow})")
    return (_station if level >= FIRST_LOG else _selection)(dice, level, sheet, axes, pump, units)


def _within(ax: Axes, axis: int, pixels: float) -> float:
    return float(f"{pixels * ax.viewLim.size[axis] / ax.bbox.size[axis]:.2g}")


def _selection(dice: Dice, level: int, sheet: Sheet, axes: list[Axes], pump: Pump, units: Units) -> Problem:
    (ax, lower), pixels, load = axes, TOLERANCE_PX[level - 1], np.linspace(1e-3, RUNOUT, 90)
    rpm, full_mm = sized(pump, units)
    diameters = np.round(np.linspace(1, 0.8 if level == 1 else 0.75, TRIMS[level - 1]) * full_mm)
    names = [f"{mm:g} mm" if units.head == "m" else f"{mm / 25.4:.1f} in" for mm in diameters]
    sizes = diameters[:, None] / diameters[0]
    flows, heads = pump.flow(load, sizes), pump.head(load, sizes)
    powers = 100 * flows * heads / units.divisor / pump.efficiency(load, sizes)
    lower.set(ylim=(0, 1.12 * powers.max()), ylabel=f"Shaft power ({units.power})")
    lower.set_yticks([tick for tick in lower.get_yticks() if tick < 1.03 * powers.max()])
    trims = [sheet.curve(ax, *curve, label="end") for curve in zip(flows, heads, names, strict=True)]
    shafts = [sheet.curve(lower, *curve, label="end") for curve in zip(flows, powers, names, strict=True)]

    # Each system has a static lift, and friction that grows as the flow to the power 1.85.
    trim, which = dice.integer("trim", 0, len(trims) - 1), dice.integer("system", 0, SYSTEMS[level - 1] - 1)
    contours = _contours(sheet, ax, pump, float(sizes.min())) if level > 1 else []
    size, duties = float(sizes[trim, 0]), dice.uniform("duty", 0.7, 1.1) + np.linspace(0, 0.12, 13)
    duty = duties[
        _clear_of([line for _, line in contours], ax, pump.flow(duties, size), pump.head(duties, size), 9).argmax()
    ]
    static = pump.head(duty, size) * dice.uniform("static", 0.45, 0.7)
    friction = (pump.head(duty, size) - static) / pump.flow(duty, size) ** 1.85
    systems = []
    for index in range(SYSTEMS[level - 1]):
        lift = static + friction * 2.0 ** (which - index) * flows[0] ** 1.85
        shown = lift < heads[0] + (0.09 if level == 1 else 0.02) * pump.shut_off
        name = f"System {'ABC'[index]}" if level > 1 else "System"
        systems.append(
            sheet.guide(
                ax, flows[0, shown], lift[shown], name, dash=(1, 2, 4)[index], label="end" if level == 1 else "legend"
            )
        )

    # NPSHr depends on the impeller's eye, so it is the same for every trim. It was tested over part of the range.
    steps = (0.5, 1, 2, 3, 5) if units.head == "m" else (2, 5, 10, 15, 25)
    twin, step = sheet.twin(ax), dice.among_first(FIRST_LOG - 1).choice("npsh", steps)
    twin.set(ylim=(0, 8 * step), yticks=step * np.arange(4))
    twin.set_ylabel(f"NPSHr ({units.head})", y=0.19)
    npsh = {"least": step * dice.uniform("least", 0.35, 0.95), "rise": step * dice.uniform("rise", 0.25, 0.45)}
    tested = np.linspace(
        duty * size + 0.09 if dice.absent else duty * size * dice.uniform("from", 0.5, 0.9), RUNOUT, 50
    )
    suction = sheet.curve(twin, pump.flow(tested, 1), npsh["least"] + npsh["rise"] * tested**3, "NPSHr", pen=1, dash=3)

    flow = crossing(trims[trim], systems[which], "x", _within(ax, 0, pixels))
    head = crossing(trims[trim], systems[which], "y", _within(ax, 1, pixels))
    at, there = pump.flow(duty, size), "at the operating point"
    power = y_at(shafts[trim], at, _within(lower, 1, min(pixels, 8 if level == 1 else 5.5)))
    fields = [
        Field("flow", f"the flow {there}", units.flow, flow),
        Field("npsh_required", f"the required NPSH {there}", units.head, y_at(suction, at, _within(twin, 1, pixels))),
        Field("cp_head", f"the total head {there}", units.head, head),
        Field("shaft_power", f"the shaft power of the {names[trim]} impeller {there}", units.power, power),
    ]
    params = {"pump": vars(pump), "size": size, "static": static, "friction": friction, "divisor": units.divisor}
    params["npsh"] = {**npsh, "tested_from": tested[0]}
    if level > 1:
        second = (trim + dice.integer("other", 1, len(trims) - 1)) % len(trims)
        other, other_size = trims[second], sizes[second, 0]
        reads = {crossing(other, line, "x", _within(ax, 0, pixels)): percent for percent, line in contours}
        read = first_fair(read for read in reads if (read.truth or 0) < pump.flow(1, other_size))
        lowest = f"the lowest flow at which the {other.name} impeller reaches an efficiency of {reads[read]}%"
        fields.append(Field("efficient_from", lowest, units.flow, read))
        params["contour"] = {"size": other_size, "percent": reads[read]}
    question = (
        "The map shows a centrifugal pump with several impeller diameters. Its operating point is where the head curve "
        f"of the {names[trim]} impeller meets the curve '{systems[which].name}'. "
        "The NPSHr curve holds for all diameters."
    )
    return Problem(f"Pump performance at {rpm} rpm", question, fields, params)


def _contours(sheet: Sheet, ax: Axes, pump: Pump, least: float) -> list[tuple[int, Curve]]:
    """Lines of equal efficiency, with a branch on each side of the best flow, named above the top curve."""
    branches = []
    for percent in int(pump.peak) - np.array([2, 6, 11, 19, 29]):
        lowest = max(least - 0.02, 1 - (1 - percent / pump.peak) / pump.trim_loss + 1e-9)
        size = lowest + (1.015 - lowest) * np.linspace(0, 1, 50) ** 2
        off_best = np.sqrt(1 - percent / pump.efficiency(1, size))
        for load in [1 - off_best, 1 + off_best][: 1 + int(off_best.max() < RUNOUT - 1.06)]:
            x, y = pump.flow(load, size), pump.head(load, size)
            branches.append((int(percent), sheet.guide(ax, x, y, dash=0, colour=sheet.style.colour(2))))
            box = {"facecolor": sheet.style.paper, "edgecolor": "none", "pad": 0.5}
            shift = (-17, 6) if load[-1] < 1 else (2, 4)
            ax.annotate(f"{percent}%", (x[-1], y[-1]), shift, textcoords="offset points", size=14, bbox=box)
    return branches


def _clear_of(curves: list[Curve], ax: Axes, flow: Floats, head: Floats, pixels: float) -> Mask:
    ink = KDTree(np.vstack([np.empty((0, 2)), *(curve.points for curve in curves)]))
    return np.asarray(ink.query(to_pixels(ax, flow, head), distance_upper_bound=pixels)[0] >= pixels)


def _station(dice: Dice, level: int, sheet: Sheet, axes: list[Axes], pump: Pump, units: Units) -> Problem:
    (ax,), (wanted, pumps, asked), random = axes, LOGS[level], dice.generator("log")
    load, speeds = np.linspace(0, RUNOUT, 90), (1, 0.8, 0.6)
    rpm, _ = sized(pump, units)
    curves = [sheet.curve(ax, pump.flow(load, n), pump.head(load, n), f"{rpm * n:g} rpm", label="end") for n in speeds]
    limits, reach = (dice.uniform("least", 0.62, 0.78), dice.uniform("most", 1.08, 1.2)), np.linspace(0.15, 1.03, 60)
    for limit, name in zip(limits, ("POR min", "POR max"), strict=True):
        curves.append(sheet.guide(ax, pump.flow(limit, reach), pump.head(limit, reach), name, limit=True, label="end"))
    steepest, flattest = (pump.head(limit, 1) / pump.flow(limit, 1) ** 2 for limit in limits)

    def left(flow: Floats, head: Floats) -> Mask:
        return np.asarray(head > steepest * flow**2)

    def outside(flow: Floats, head: Floats) -> Mask:
        return np.asarray(left(flow, head) | (head < flattest * flow**2))

    loads, sizes = random.triangular(0.03, 0.85, 1.42, 22 * wanted), random.uniform(0.03, 1, 22 * wanted) ** (1 / 3)
    flow, head = pump.flow(loads, sizes), pump.head(loads, sizes)
    off_lines = _clear_of(curves, ax, flow, head, 0.65 * MARK_PX + 2.6)
    flow, head = flow[off_lines], head[off_lines]
    kept = np.flatnonzero(spaced(ax, flow, head, MARK_PX, [left, outside]))
    kept = kept[: round(wanted * dice.uniform("logged", 0.92, 1.05))]
    if len(kept) < 0.8 * wanted:
        raise Unfair("the operating points do not fit on the map")
    flow, head = flow[kept], head[kept]
    hours = np.array([dice.uniform(f"hours{index}", 0.7, 1.3) for index in range(pumps)])
    owner = random.choice(pumps, len(kept), p=hours / hours.sum())
    *names, unused = (f"Pump {letter}" for letter in random.permutation(list("ABCDEFG"[: pumps + 2]))[: pumps + 1])
    shapes = random.permutation(["o", "s", "^", "D", "v"][:pumps])
    marks = {
        index: sheet.marks(
            ax, flow[owner == index], head[owner == index], names[index], shape=shapes[index], size=MARK_PX
        )
        for index in np.argsort(names)
    }

    def counted(field: str, index: int, where: str, region: Any) -> Field:
        missing = dice.absent and index == min(asked, pumps) - 1
        name, read = (unused, absent(sheet, unused)) if missing else (names[index], count(marks[index], region))
        return Field(field, f"the number of points of {name} {where}", "", read)

    fields = [
        counted(f"outside_{index + 1}", index, "outside the POR, on both sides together", outside)
        for index in range(min(asked, pumps))
    ]
    fields += [
        counted(f"inside_{index + 1}", index, "inside the POR", lambda *at: ~outside(*at))
        for index in range(asked - pumps)
    ]
    fields.append(counted("cp_left_1", 0, "to the left of the line 'POR min'", left))
    question = (
        "Each mark is one logged operating point of one of a station's variable-speed pumps. The preferred operating "
        "region (POR) lies between the lines 'POR min' and 'POR max'. Count the points of the named pumps. For a pump "
        "that is not in the legend, answer null."
    )
    logs = [np.column_stack([flow, head])[owner == index].round(3) for index in range(pumps)]
    params = {"pump": vars(pump), "limits": limits, "logs": logs, "asked": asked, "missing": dice.absent}
    return Problem("Logged operating points of the station's pumps", question, fields, params)
