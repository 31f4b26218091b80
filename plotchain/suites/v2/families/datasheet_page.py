"""A page of a buck power stage's datasheet: its loss, the factors that correct it, and its temperature rise.

The load is figures and steps of the chain. From level 4 the loss is a colour map, read at several operating points.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from plotchain.suites.engine.api import (
    Curve,
    Dice,
    Field,
    Floats,
    Problem,
    Read,
    Sheet,
    Unfair,
    colour_at,
    derived,
    y_at,
)

LOOKS = ("datasheet", "textbook", "photo")
HIGHEST_LEVEL = 8

FACTORS = (0, 2, 4, 2, 2, 2, 2, 2)  # figures that correct the loss
POINTS = (1, 1, 2, 7, 10, 10, 10, 10)  # operating points
CURVES = (3, 4, 5)  # of loss, below the first map
FIRST_MAP = 4
TOLERANCE_PX = (5.5, 4.5, 4.5, 4.5, 4.5, 4.3, 4.1, 3.9)
SHARE_OF_BAR = {4: 0.033, 5: 0.028, 6: 0.028, 7: 0.028, 8: 0.028}
RATINGS_A = (8, 10, 12, 16, 25, 40, 60, 80, 120, 200)
COOLING = ("No heat sink", "6 mm sink", "15 mm sink")


@dataclass(frozen=True)
class Factor:
    """A figure of normalised loss. Across its axis, u runs from 0 to 1; each curve is a parabola in u."""

    field: str
    quantity: str
    unit: str
    ticks: Sequence[float]
    parameter: str
    curves: Sequence[str]
    slope: float


_FACTORS = (
    Factor(
        "frequency", "Switching frequency", "kHz", range(200, 1201, 200), "gate drive", ("5 V", "7 V", "10 V"), 0.42
    ),
    Factor("output", "Output voltage", "V", (0.5, 1, 1.5, 2, 2.5, 3), "inductor", ("470 nH", "220 nH", "100 nH"), 0.35),
    Factor(
        "ambient", "Ambient temperature", "°C", range(-25, 101, 25), "board", ("8 layers", "6 layers", "4 layers"), 0.3
    ),
    Factor("dead_time", "Dead time", "ns", range(0, 51, 10), "boot resistor", ("0 Ω", "2.2 Ω", "4.7 Ω"), 0.25),
)


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    factors = _FACTORS[: FACTORS[level - 1]]
    rows, columns, size = {0: (1, 2, (1040, 470)), 2: (2, 2, (1040, 715)), 4: (2, 3, (1120, 665))}[len(factors)]
    loss_ax, *middle, thermal_ax = sheet.panels(rows, columns, size, margins=(72, 58, 24, 32))
    pixels = TOLERANCE_PX[level - 1]
    # One draw decides both, so that the losses spread over three decades.
    rated, drop_v = dice.choice("rated", RATINGS_A), dice.log_uniform("rated", 0.03, 0.35)
    top = float(MaxNLocator(8, steps=[1, 2, 5, 10]).tick_values(0, rated * drop_v)[-1])
    # A map's far corner runs off its bar, so that every colour of the bar covers some of the map.
    stage: dict[str, Any] = {
        "rated_a": rated,
        "highest_v": dice.choice("highest", (24, 28, 36)),
        "full_w": top * dice.uniform("full", *((1.25, 1.4) if level >= FIRST_MAP else (0.94, 0.99))),
        "shares": np.array([dice.uniform(name, 0.5, 1.5) for name in ("ohmic", "overlap", "charge")])
        * (0.45, 0.38, 0.17),
        "heating": dice.uniform("heating", 0.1, 0.35),
    }
    loss_ax.set(xlim=(0, rated), xlabel="Output current (A)", title="(a) Base power loss")
    points = (_loss_map if level >= FIRST_MAP else _loss_curves)(dice, level, sheet, loss_ax, stage, top)
    fields = [
        Field(
            f"base_loss_{number}_w" if level >= FIRST_MAP or number > 1 else "cp_base_loss_w",
            f"the base loss in (a) at an input of {volts:g} V and an output current of {amps:g} A",
            "W",
            read,
        )
        for number, (amps, volts, read) in enumerate(points, 1)
    ]

    chain, corrections, conditions = [fields[0].name], [], []
    for letter, ax, factor in zip("bcde", middle, factors, strict=False):
        curve, x, parabola = _factor_figure(dice, sheet, ax, factor, letter)
        corrections.append({"field": f"cp_{factor.field}_factor", **parabola})
        chain.append(f"cp_{factor.field}_factor")
        setting = f"{factor.quantity.lower()} {x:g} {factor.unit} and {factor.parameter} {curve.name}"
        conditions.append(setting)
        fields.append(Field(chain[-1], f"the loss factor in ({letter}) for {setting}", "", _read(curve, x, pixels)))

    letter = "bcdef"[len(factors)]
    coolings = _thermal_figure(dice, sheet, thermal_ax, letter, 1 / top)
    for name, (curve, airflow, words, _) in zip(("cp_resistance_k_w", "other_resistance_k_w"), coolings, strict=True):
        fields.append(
            Field(name, f"the thermal resistance in ({letter}) for {words}", "K/W", _read(curve, airflow, pixels))
        )
    conditions.append(coolings[0][2])
    amps, volts, _ = points[0]
    loss = " * ".join(chain)
    corrected = f"the base loss at {volts:g} V and {amps:g} A" + (
        " times the loss factor of each correction figure" if factors else ""
    )
    if factors:
        fields.append(Field("loss_w", f"the corrected loss: {corrected}", "W", derived(loss)))
    rise = f"the junction's rise above ambient: {corrected}, times the thermal resistance for {conditions[-1]}"
    fields.append(Field("rise_k", rise, "K", derived(f"{loss} * cp_resistance_k_w")))
    question = (
        "The page is from the datasheet of a buck converter's power stage. Find its losses and its temperature rise, "
        f"under these conditions: {'; '.join(conditions)}."
    )
    asked = {field.name: point[:2] for field, point in zip(fields, points, strict=False)}
    params = {"stage": stage, "points": asked, "corrections": corrections, "coolings": [path for *_, path in coolings]}
    return Problem("Power loss and thermal characteristics", question, fields, params)


def _loss(
    amps: Floats, volts: Floats, rated_a: float, highest_v: float, full_w: float, shares: Floats, heating: float
) -> Floats:
    """Conduction in a resistance that rises as it warms, overlap while switching, and the output capacitance."""
    load, supply = amps / rated_a, volts / highest_v
    ohmic = load**2 * (1 + heating * load**2) / (1 + heating)
    return np.asarray(full_w * (shares[0] * ohmic + shares[1] * load * supply + shares[2] * supply**1.5) / sum(shares))


def _read(curve: Curve, x: float, pixels: float) -> Read:
    per_pixel = np.ptp(curve.ax.get_ylim()) / curve.ax.bbox.height
    return y_at(curve, x, float(f"{pixels * per_pixel:.2g}"))


Point = tuple[float, float, Read]  # current, input voltage and base loss


def _loss_curves(dice: Dice, level: int, sheet: Sheet, ax: Axes, stage: dict[str, Any], top: float) -> list[Point]:
    ax.set(ylim=(0, top), ylabel="Power loss (W)")
    amps, inputs = np.linspace(0, stage["rated_a"], 60), np.linspace(4, stage["highest_v"], CURVES[level - 1]).round()
    curves = [
        sheet.curve(ax, amps, _loss(amps, volts, **stage), f"{volts:g} V in", pen=pen, dash=0)
        for pen, volts in enumerate(inputs)
    ]
    points = []
    for number in range(POINTS[level - 1]):
        line = (dice.integer("input", 0, len(curves) - 1) + 2 * number) % len(curves)
        current = round(stage["rated_a"] * dice.uniform(f"current{number}", 0.5, 0.95))
        points.append((current, inputs[line], _read(curves[line], current, TOLERANCE_PX[level - 1])))
    return points


def _loss_map(dice: Dice, level: int, sheet: Sheet, ax: Axes, stage: dict[str, Any], top: float) -> list[Point]:
    rated, highest = stage["rated_a"], stage["highest_v"]
    ax.set_position(ax.get_position().shrunk(1 - 76 / ax.bbox.width, 1))  # room for the bar
    ax.set(ylim=(4, highest), yticks=range(4, highest + 1, 4), ylabel="Input voltage (V)")
    ax.tick_params(direction="out", length=5)
    cells = (np.arange(120) + 0.5) / 120
    losses = _loss(rated * cells, 4 + (highest - 4) * cells[:, None], **stage)
    field = sheet.colours(
        ax, losses, (0, top), "Power loss (W)", cmap=dice.choice("map", ("inferno", "plasma", "magma"))
    )
    field.bar.yaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10]))
    amps, volts = (np.ravel(part) for part in np.meshgrid(np.arange(2, rated - 1), np.arange(6, highest - 1)))
    shares, within = _loss(amps, volts, **stage) / top, float(f"{SHARE_OF_BAR[level] * top:.3g}")
    random, count = dice.generator("points"), POINTS[level - 1]
    points: list[Point] = []
    # The points are spread over the bar, so that each is a read of its own.
    aims = 0.12 + 0.68 * (random.permutation(count) + random.uniform(0.2, 0.8, count)) / count
    for aim in aims:
        for at in random.permutation(np.argsort(np.abs(shares - aim), kind="stable")[:10]):
            is_new = all((amps[at], volts[at]) != point[:2] for point in points)
            if is_new and (read := colour_at(field, (amps[at], volts[at]), within)).fair:
                points.append((int(amps[at]), int(volts[at]), read))
                break
        else:
            raise Unfair("no operating point has a colour that can be read")
    return points


def _factor_figure(
    dice: Dice, sheet: Sheet, ax: Axes, factor: Factor, letter: str
) -> tuple[Curve, float, dict[str, float]]:
    low, high, name = factor.ticks[0], factor.ticks[-1], factor.field
    ax.set(xlim=(low, high), xticks=factor.ticks, xlabel=f"{factor.quantity} ({factor.unit})")
    ax.set(ylim=(0.6, 1.6), yticks=np.linspace(0.6, 1.6, 6), ylabel="Loss factor")
    ax.set_title(f"({letter}) Correction, by {factor.parameter}")
    way, apart = np.linspace(0, 1, 41), dice.uniform(f"{name}.apart", 0.1, 0.14)
    line, at = dice.integer(f"{name}.line", 0, 2), dice.integer(f"{name}.at", 2, 18) / 20
    slope, bend = factor.slope * dice.uniform(f"{name}.slope", 0.7, 1.15), dice.uniform(f"{name}.bend", -0.3, 0.45)
    rise = slope * ((1 - bend) * way + bend * way**2)
    start = 1 - apart - 1.12 * rise[16]  # the middle curve passes 1 at the base conditions
    curves = [
        sheet.curve(ax, low + way * (high - low), start + apart * pen + (1 + 0.12 * pen) * rise, words, pen=pen, dash=0)
        for pen, words in enumerate(factor.curves)
    ]
    parabola = {"start": start + apart * line, "slope": slope * (1 + 0.12 * line), "bend": bend, "way": at}
    return curves[line], round(low + at * (high - low), 6), parabola


def _thermal_figure(
    dice: Dice, sheet: Sheet, ax: Axes, letter: str, per_watt: float
) -> list[tuple[Curve, float, str, dict[str, float]]]:
    """A fixed path from the junction, in series with convection that improves with the air's speed to the power 0.8."""
    unit, fastest = dice.choice("airflow", [("m/s", 4), ("m/s", 5), ("LFM", 800), ("LFM", 600)])
    still = per_watt * dice.log_uniform("still", 40, 150)
    top = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, 1.05 * still)[-1]
    ax.set(xlim=(0, fastest), ylim=(0, top), xlabel=f"Airflow ({unit})", ylabel="Thermal resistance (K/W)")
    ax.set_title(f"({letter}) Junction to ambient")
    line = dice.integer("cooling", 0, 2)
    other, other_at = (
        (line + dice.integer("other", 1, 2)) % 3,
        dice.integer("other_speed", 12 if dice.absent else 2, 18) / 20,
    )
    asked = {line: dice.integer("speed", 2, 18) / 20, other: other_at}
    # One option was tested over part of the range only, whether or not it is asked.
    short = other if dice.absent else 3 - line - other
    curves, paths = [], []
    for pen, (name, area) in enumerate(zip(COOLING, (1, 1.55, 2.9), strict=True)):
        reach = max(other_at - 0.14, 0.45) if pen == short else 1
        path = {"fixed": 0.3 * still / area, "still": 0.7 * still / area, "gain": dice.uniform("gain", 1.2, 3)}
        speed = np.linspace(0, reach, 60)
        resistance = path["fixed"] + path["still"] / np.cbrt(1 + (path["gain"] * (2 * speed) ** 0.8) ** 3) ** 0.6
        curves.append(sheet.curve(ax, fastest * speed, resistance, name, pen=pen, dash=0))
        paths.append({**path, "reach": reach})
    return [
        (
            curves[pen],
            at * fastest,
            f"cooling '{COOLING[pen]}' and airflow {at * fastest:g} {unit}",
            paths[pen] | {"speed": at},
        )
        for pen, at in asked.items()
    ]
