"""A run-up's spectra as a colour map: orders that pass through resonances. The load is orders, and reads of colour."""

from string import ascii_lowercase

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from plotchain.suites.engine.api import (
    ColourField,
    Dice,
    Field,
    Floats,
    Problem,
    Read,
    Sheet,
    absent,
    colour_at,
    derived,
    first_fair,
    to_pixels,
)

LOOKS = ("textbook", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

ORDERS = (4, 6, 8, 10, 12, 13, 13, 14)
RESONANCES = (2, 3, 4, 5, 6, 7, 8, 9)
ASKED = (2, 3, 5, 7, 9, 10, 11, 13)
SHARE_OF_BAR = (0.07, 0.05, 0.04, 0.036, 0.034, 0.034, 0.034, 0.034)
RIDGE_PX = 7.4  # from the crest of an order to where it is 4 dB down
SPECTRA, LINES = 200, 400
# The title, the quantity, its unit, and the range of the colour bar's lowest level.
MEASUREMENTS = (
    ("Gearbox housing vibration, run-up", "Acceleration level", "dB re 1 µm/s²", 60, 100),
    ("Cabin noise, run-up under load", "Sound pressure level", "dB re 20 µPa", 5, 45),
    ("Pump noise in the water tunnel, run-up", "Sound pressure level", "dB re 1 µPa", 110, 150),
    ("Encoder ripple voltage, run-up", "Voltage level", "dBV", -140, -105),
    ("Compressor bearing vibration, run-up", "Acceleration level", "dB re 1 g", -95, -65),
    ("Motor mount force, coast-down", "Force level", "dB re 1 N", -50, -10),
)
# The lowest and highest speeds in rpm, and the step of those that are asked.
RUNS = ((600, 3000, 100), (1000, 6000, 250), (1000, 4500, 250), (2000, 9000, 500), (400, 1800, 100))


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, count = dice.generator("machine"), ORDERS[level - 1]
    (title, quantity, unit, least, most), share = dice.split("measurement", MEASUREMENTS)
    slowest, fastest, step = dice.choice("run", RUNS)
    orders = np.sort(random.permutation(np.arange(1, count + 3))[:count])
    top_hz = 10 * round(orders[-1] * fastest / 600 * dice.uniform("band", 0.66, 0.76))
    ax = sheet.axes((740, 500) if level < 4 else (840, 550), margins=(80, 56, 120, 16))
    ax.set(xlim=(0, top_hz), ylim=(slowest, fastest), xlabel="Frequency (Hz)", ylabel="Shaft speed (rpm)")
    ax.tick_params(direction="out")

    low, span = 5 * round((least + share * (most - least)) / 5), 10 * dice.integer("span", 5, 7)
    slots = RESONANCES[level - 1]
    natural = top_hz * (0.1 + 0.85 * (np.arange(slots) + random.uniform(0.15, 0.85, slots)) / slots)
    modes = np.column_stack([natural, random.uniform(0.014, 0.028, slots) * top_hz, random.uniform(8, 50, slots)])
    # Each order's force grows with the speed, and wavers as the load does: level, growth, swing, cycles and phase.
    sources = random.uniform((0, 4, 1, 0.6, 0), (0, 22, 3.5, 1.8, 2 * np.pi), (count, 5))
    sources[:, 0] = span * random.permutation(np.linspace(-0.42, 0, count))
    hertz = (np.arange(LINES) + 0.5) / LINES * top_hz
    rpm = slowest + (np.arange(SPECTRA)[:, None] + 0.5) / SPECTRA * (fastest - slowest)
    power = np.zeros((SPECTRA, LINES))
    for order, source in zip(orders, sources, strict=True):
        crest = _force_db(source, rpm / fastest) + _structure_db(modes, order * rpm / 60)
        # A flat-top window keeps a line's level true across its crest. The sweep smears higher orders more.
        width = RIDGE_PX * np.hypot(top_hz / ax.bbox.width, order / 60 * (fastest - slowest) / ax.bbox.height)
        aside = np.minimum(np.abs(hertz - order * rpm / 60) / width, 2) ** 2
        power += 10 ** (crest / 10) * np.exp(-aside * aside * aside)
    gain = low + 0.97 * span - 10 * np.log10(power.max())
    # Broadband noise shows where the structure amplifies it.
    speckle = random.normal(0, 1.3, (SPECTRA // 2, LINES // 8)).repeat(2, axis=0).repeat(8, axis=1)
    floor = low - 5 + _structure_db(modes, hertz) + 12 * np.log10(rpm / fastest) + speckle
    levels = 10 * np.log10(power * 10 ** (gain / 10) + 10 ** (floor / 10))
    cmap = "turbo" if level == 1 else dice.choice("palette", ["inferno", "plasma", "magma", "turbo"][: 4 - level // 3])
    field = sheet.colours(ax, levels, (low, low + span), f"{quantity} ({unit})", cmap=cmap)
    field.bar.yaxis.set_major_locator(MaxNLocator(8, steps=[1, 10]))
    names = _name_orders(ax, orders)
    sheet.readout("Flat-top window")
    sheet.readout(f"Sweep {10 * dice.integer('sweep', 3, 12)} rpm/s")

    asked, tolerance = ASKED[level - 1], round(SHARE_OF_BAR[level - 1] * span, 2)
    speeds = range(slowest + step, fastest, step)
    grid = [(int(order), speed) for order in orders for speed in speeds]
    crests = _steady_crests(field, grid, names, tolerance)
    points: list[tuple[int, int]] = []
    reads: list[Read] = []
    for index in range(asked + 1):
        # The reference mirrors the first read, so that their difference spreads as widely as it can.
        height = dice.uniform(f"aim{index}", 0.25, 0.9) if index < asked else dice.uniform("aim0", 0.9, 0.25)
        aim, used = low + span * height, [order for order, _ in points]
        ranked = sorted(crests, key=lambda one: abs((crests[one].truth or 0) - aim) + span * used.count(one[0]) / 8)
        reads.append(first_fair(crests[point] for point in ranked))
        points.append(next(point for point in ranked if crests[point] is reads[-1]))
        del crests[points[-1]]
    if dice.absent:  # by that speed the order has left the band that was analysed
        beyond = [(order, speed) for order, speed in grid if order * speed / 60 > 1.1 * top_hz]
        index = dice.integer("missing", 1, asked - 1)
        points[index] = beyond[random.integers(len(beyond))]
        reads[index] = absent(sheet, "order {} at {} rpm".format(*points[index]))

    where = ["order {} at {} rpm".format(*point) for point in points]
    keys = [*(f"level_{letter}_db" for letter in ascii_lowercase[:asked]), "cp_reference_db"]
    fields = [
        Field(key, f"the level of {place}", unit, read) for key, place, read in zip(keys, where, reads, strict=True)
    ]
    excess = f"the level of {where[0]} minus that of {where[-1]}, with its sign"
    fields.append(Field("difference_db", excess, "dB", derived("level_a_db - cp_reference_db")))
    question = (
        "The colour map shows a machine's spectrum at each shaft speed. Order n is the ridge at n times the shaft's "
        "frequency of rotation, and is marked n×. Read its level from the colour bar, in the middle of the ridge."
    )
    params = {"orders": orders, "sources": sources, "modes": modes, "gain_db": gain, "points": points}
    return Problem(title, question, fields, {**params, "fastest_rpm": fastest, "top_hz": top_hz})


def _force_db(source: Floats, share_of_top_speed: Floats) -> Floats:
    level, growth, swing, cycles, phase = source
    wavering = swing * np.sin(2 * np.pi * cycles * share_of_top_speed + phase)
    return np.asarray(level + growth * np.log10(share_of_top_speed) + wavering)


def _structure_db(modes: Floats, hertz: Floats) -> Floats:
    """Modes add in power. Each has a natural frequency, a half bandwidth and a gain in power at resonance."""
    return np.asarray(10 * np.log10(1 + sum(gain / (1 + ((hertz - at) / half) ** 2) for at, half, gain in modes)))


def _name_orders(ax: Axes, orders: Floats) -> Floats:
    """On each ridge, just before it leaves the map. Returns the places in pixels."""
    (_, top_hz), (slowest, fastest) = ax.get_xlim(), ax.get_ylim()
    speeds = np.minimum(fastest - 0.03 * (fastest - slowest), 60 * 0.965 * top_hz / orders)
    box = {"facecolor": "black", "edgecolor": "none", "pad": 1}
    for order, speed in zip(orders, speeds, strict=True):
        ax.text(order * speed / 60, speed, f"{order}×", color="white", size=13, ha="center", va="center", bbox=box)
    return to_pixels(ax, orders * speeds / 60, speeds)


def _steady_crests(
    field: ColourField, grid: list[tuple[int, int]], names: Floats, tolerance: float
) -> dict[tuple[int, int], Read]:
    """Where an order stands clear of its name and its neighbours, and a slip of 4 px in speed changes little."""
    ax, (orders, speeds) = field.ax, np.array(grid).T
    slip = 4 * np.ptp(ax.get_ylim()) / ax.bbox.height
    below, here, above = (to_pixels(ax, orders * near / 60, near) for near in (speeds - slip, speeds, speeds + slip))
    along = (above - below) / np.hypot(*(above - below).T)[:, None]
    to_next = (to_pixels(ax, (orders + 1) * speeds / 60, speeds) - here)[:, 0] * along[:, 1]
    good = (to_next > 2.5 * RIDGE_PX) & (here[:, 0] < ax.bbox.x1 - 12)
    good &= np.linalg.norm(here[:, None] - names, axis=-1).min(axis=1) > 32
    good &= field.at(here) > np.quantile(field.image.get_clim(), 0.2)
    for near in (below, above):
        good &= np.abs(field.at(near) - field.at(here)) < tolerance / 3
    kept = [point for point, keep in zip(grid, good, strict=True) if keep]
    return {(order, speed): colour_at(field, (order * speed / 60, speed), tolerance) for order, speed in kept}
