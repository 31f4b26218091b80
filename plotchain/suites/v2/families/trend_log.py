"""A day in a tank farm's historian: levels that follow their draw-off cycles. The load is channels that cross."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from plotchain.suites.engine.api import Dice, Field, Floats, Problem, Sheet, Unfair, crosses_clearly, derived, y_at

LOOKS = ("textbook", "spreadsheet", "instrument", "scan", "photo")
HIGHEST_LEVEL = 8

CHANNELS = (3, 7, 14, 18, 20, 22, 24, 25)
HOURS = np.linspace(0, 24, 289)
TOLERANCE = 1.5  # percent of a full tank
CAPACITIES_M3 = (10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000)
FOLLOWED = 3
POOL = 1200  # tanks to choose from


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    count, random = CHANNELS[level - 1], dice.generator("tanks")
    ax = sheet.axes((860, 560) if level == 1 else (1080, 690), margins=(72, 56, 24, 38 if level == 1 else 16))
    ax.set(xlim=(0 if level == 1 else -2.4, 24), ylim=(0, 100), xlabel="Time (h)", ylabel="Contents (m³)")
    ax.set(xticks=range(0, 25, 2))

    first_hour, second_hour = dice.integer("first_hour", 17, 23), dice.integer("second_hour", 16, 23)
    hours = [first_hour, second_hour, first_hour]
    reads = [(0, first_hour), (1, second_hour), (2, first_hour), (0, first_hour // 2), (1, second_hour // 2)]
    starts = random.permutation(np.linspace(8, 92, count) + random.uniform(-12, 12, count) / count)
    pool = _tanks(random, level)
    cycles, decays = _responses(pool)
    tanks: list[dict[str, Any]] = []
    levels: list[Floats] = []
    for start in starts:
        # The tanks that are asked end up anywhere on the scale, so that no constant answers them.
        aim = (hours[len(tanks)], dice.uniform(f"aim{len(tanks)}", 10, 90)) if len(tanks) < FOLLOWED else None
        for batch in np.split(random.permutation(POOL), 6):
            tried = cycles[batch] + (start - cycles[batch, :1]) * decays[batch]
            if (found := _first_to_fit(ax, tried, levels, reads, aim, look_alike=level > 1)) is not None:
                break
        else:
            raise Unfair("no further tank crosses the asked ones clearly")
        tanks.append({"start_pct": start, **{key: values[batch[found]] for key, values in pool.items()}})
        levels.append(tried[found])
        cycles[batch[found]] = np.nan  # no two tanks run in step

    # The tanks were chosen in percent, on the same pixels.
    m3_per_pct = dice.choice("capacity", CAPACITIES_M3) / 100
    ax.set(ylim=(0, 100 * m3_per_pct), yticks=m3_per_pct * np.arange(0, 101, 10))

    # A transmitter may drop out. In most items that do show one, it is not asked.
    lost = 1 if dice.absent else count - 1 if count > FOLLOWED and dice.share("dropout") < 0.4 else None
    names = [f"TK-{number}" for number in random.choice(range(11, 60), count, replace=False)]
    curves = {}
    for index in np.argsort(names):
        tanks[index]["logged_h"] = second_hour - dice.uniform("lost", 2, 5) if index == lost else 24
        logged = tanks[index]["logged_h"] >= HOURS
        pen = index if level == 1 else index % 3 if level == 2 else 0
        curves[index] = sheet.curve(
            ax,
            HOURS[logged],
            m3_per_pct * levels[index][logged],
            names[index],
            pen=pen,
            label="legend" if level == 1 else "start",
            weight=1 if level < 4 else 0.8,
        )

    def level_of(name: str, index: int, hour: int) -> Field:
        read = y_at(curves[index], hour, TOLERANCE * m3_per_pct)
        return Field(name, f"the contents of {names[index]} at {hour} h", "m³", read)

    names_of_reads = [
        "first_m3",
        "second_m3",
        "cp_third_m3",
        "cp_first_midway_m3",
        "cp_second_midway_m3",
    ]
    fields = [level_of(name, *read) for name, read in zip(names_of_reads, reads, strict=True)]
    gap = f"the contents of {names[2]} minus those of {names[0]} at {first_hour} h, with its sign"
    fields.append(Field("gap_m3", gap, "m³", derived("cp_third_m3 - first_m3")))
    question = "The log shows the contents of several tanks over a day. Read those of the named tanks."
    params = {"tanks": tanks[:FOLLOWED], "first_hour": first_hour, "second_hour": second_hour, "m3_per_pct": m3_per_pct}
    return Problem("Tank farm inventory, one day", question, fields, params)


def _tanks(random: np.random.Generator, level: int) -> dict[str, Floats]:
    """Level loops: each relaxes to its set point, while two cycles of filling and draw-off push it about."""
    slowest = 30 if level < 3 else 20
    return {
        "set_point_pct": random.uniform(22, 78, POOL),
        "lag_h": random.uniform(2.5, 7, POOL),
        "periods_h": random.uniform((0.55, 0.3), (1, 0.5), (POOL, 2)) * slowest,
        "flows_pct_h": random.uniform((100, 40), (290, 240), (POOL, 2)) / slowest,
        "phases": random.uniform(0, 2 * np.pi, (POOL, 2)),
    }


def _responses(tanks: dict[str, Floats]) -> tuple[Floats, Floats]:
    """Each tank's steady cycle, and how a start away from it dies down."""
    rates, lags = 2 * np.pi / tanks["periods_h"], tanks["lag_h"][:, None]
    swings, phases = tanks["flows_pct_h"] / np.hypot(rates, 1 / lags), tanks["phases"] - np.arctan(rates * lags)
    waves = swings[..., None] * np.sin(rates[..., None] * HOURS + phases[..., None])
    return tanks["set_point_pct"][:, None] + waves.sum(axis=1), np.exp(-HOURS / lags)


def _first_to_fit(
    ax: Axes,
    tried: Floats,
    levels: list[Floats],
    reads: list[tuple[int, int]],
    aim: tuple[int, float] | None,
    *,
    look_alike: bool,
) -> int | None:
    """A tank that stays on the scale, keeps away from every read, and crosses the asked tanks clearly."""
    fits = (tried.min(axis=1) > 3) & (tried.max(axis=1) < 97)
    if aim:
        fits &= np.abs(tried[:, 12 * aim[0]] - aim[1]) < 8
    for index, hour in reads:
        around = np.s_[12 * hour - 1 : 12 * hour + 2]
        for other in levels if index == len(levels) else levels[index : index + 1]:
            gaps = tried[:, around] - other[around]
            fits &= np.abs(gaps).min(axis=1) > 2.1 * TOLERANCE
    for index, followed in enumerate(levels[:FOLLOWED] if look_alike else ()):
        fits[fits] = crosses_clearly(ax, HOURS, tried[fits], followed, levels[:index] + levels[index + 1 :])
    return int(fits.argmax()) if fits.any() else None
