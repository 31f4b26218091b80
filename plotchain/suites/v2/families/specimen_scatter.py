"""Fatigue tests of welded joints from several lots, against a design line. The load is marks and lots."""

import numpy as np

from plotchain.suites.engine.api import (
    Dice,
    Field,
    Floats,
    Mask,
    Problem,
    Sheet,
    Tolerance,
    Unfair,
    absent,
    count,
    position,
    spaced,
)

LOOKS = ("textbook", "datasheet", "spreadsheet", "scan", "photo")
HIGHEST_LEVEL = 8

SPECIMENS = (30, 100, 300, 580, 820, 900, 1000, 1060)
LOTS = (3, 3, 4, 4, 4, 5, 5, 5)
SCATTER = (0.09, 0.1, 0.12, 0.138, 0.155, 0.17, 0.19, 0.21)  # of log10 of the strength
SHAPES = ("o", "s", "^", "D", "v")
CYCLES = (1e4, 1e7)
SPLIT_CYCLES = 1e5, 1e6


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    random, lots = dice.generator("specimens"), LOTS[level - 1]
    size = 11 if level < 4 else 9.5
    strength, slope = dice.log_uniform("strength", 45, 220), dice.uniform("slope", 4.5, 8)  # at two million cycles
    middle = strength * (2e6 / np.sqrt(np.prod(CYCLES))) ** (1 / slope)
    ax = sheet.axes((820, 580) if level < 3 else (1080, 690), margins=(76, 56, 40, 42))
    ax.set(xscale="log", yscale="log", xlim=CYCLES, ylim=(middle / 3.2, middle * 3.2))
    ax.set(xlabel="Cycles to failure, N", ylabel="Stress range (MPa)")
    ticks = [
        tick
        for tick in (20, 30, 40, 50, 60, 80, 100, 150, 200, 300, 400, 500, 600, 800, 1000)
        if 1 / 3.2 < tick / middle < 3.2
    ]
    ax.set_yticks(ticks, [str(tick) for tick in ticks])
    ax.set_yticks([], minor=True)
    if level > 3:
        ax.grid(False, which="minor")

    design = strength * 10 ** (-SCATTER[level - 1] * dice.uniform("design", -0.1, 0.6))
    split = dice.choice("split", SPLIT_CYCLES)

    def design_line(cycles: Floats) -> Floats:
        return np.asarray(design * (2e6 / cycles) ** (1 / slope))

    def below(cycles: Floats, stress: Floats) -> Mask:
        return stress < design_line(cycles)

    def below_and_early(cycles: Floats, stress: Floats) -> Mask:
        return below(cycles, stress) & (cycles < split)

    # Basquin's law with log-normal scatter. Each lot is a little stronger or weaker than the rest.
    tried = 16 * SPECIMENS[level - 1]
    lot = random.integers(0, lots, tried)
    quality = np.array([dice.uniform(f"quality{index}", -0.5, 0.4) for index in range(lots)])
    cycles = 10 ** random.uniform(np.log10(CYCLES[0]), np.log10(CYCLES[1]), tried)
    stress = strength * (2e6 / cycles) ** (1 / slope) * 10 ** (SCATTER[level - 1] * random.normal(quality[lot]))
    wanted = round(SPECIMENS[level - 1] * dice.uniform("specimens", 0.85, 1.1))
    kept = np.flatnonzero(spaced(ax, cycles, stress, size, [below, below_and_early]))[:wanted]
    if len(kept) < 0.85 * wanted or len(set(lot[kept])) < lots:
        raise Unfair("the specimens do not fit on the plot")
    lot, cycles, stress = lot[kept], cycles[kept], stress[kept]

    *names, unused = (f"Lot {letter}" for letter in random.permutation(list("ABCDEFGH"))[: lots + 1])
    shapes, pens = random.permutation(SHAPES[:lots]), random.permutation(lots)
    marks = {}
    for index in np.argsort(names):
        own, pen = lot == index, pens[index] if level < 4 else 0
        filled = level < 3 and index % 2 == 0
        marks[index] = sheet.marks(
            ax, cycles[own], stress[own], names[index], shape=shapes[index], pen=pen, filled=filled, size=size
        )
    sheet.guide(ax, CYCLES, design_line(np.array(CYCLES)), "Design line", limit=True, dash=0, label="legend")

    third = unused if dice.absent else names[2]
    highest = position(marks[2], "y", Tolerance(0, 0.03), index=int(stress[lot == 2].argmax()))
    counted = "the number of specimens of {} that lie below the design line"
    early = f"{counted.format(names[0])} and failed in fewer than {split:,.0f} cycles"
    fields = [
        Field("first_lot_below", counted.format(names[0]), "", count(marks[0], below)),
        Field("second_lot_below", counted.format(names[1]), "", count(marks[1], below)),
        Field(
            "highest_stress_mpa",
            f"the highest stress range at which a specimen of {third} was tested",
            "MPa",
            absent(sheet, third) if dice.absent else highest,
        ),
        Field("cp_first_lot_early", early, "", count(marks[0], below_and_early)),
    ]
    asked = [np.column_stack([cycles, stress])[lot == index].round(4) for index in range(2)]
    params = {"design_mpa": design, "slope": slope, "split_cycles": split, "lots": asked}
    params["third_lot_mpa"] = [] if dice.absent else np.sort(stress[lot == 2])[-3:]
    question = (
        "Each mark is one fatigue specimen. Find how many specimens of the named lots fall short of the design line."
    )
    return Problem("Fatigue strength of welded joints", question, fields, params)
