"""A specimen falls short if it failed before the life that the design line allows at its stress."""


def truths(design_mpa, slope, split_cycles, lots, third_lot_mpa):
    first, second = ([life for life, stress in lot if life < 2e6 * (design_mpa / stress) ** slope] for lot in lots)
    return {
        "first_lot_below": len(first),
        "second_lot_below": len(second),
        "highest_stress_mpa": max(third_lot_mpa, default=None),
        "cp_first_lot_early": sum(life < split_cycles for life in first),
    }
