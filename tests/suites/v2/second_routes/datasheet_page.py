"""Each figure's value from the stage's resistance, charge and cooling, where the family reads what is drawn."""

import numpy as np


def loss(amps, volts, rated_a, highest_v, full_w, shares, heating):
    conduction_w, overlap_w, charge_w = full_w * np.array(shares) / sum(shares)
    cold_ohms = conduction_w / rated_a**2 / (1 + heating)
    ohms = cold_ohms * (1 + heating * (amps / rated_a) ** 2)
    coulombs_per_s = charge_w / highest_v * np.sqrt(volts / highest_v)
    return amps**2 * ohms + volts * (amps * overlap_w / (rated_a * highest_v) + coulombs_per_s)


def factor(field, start, slope, bend, way):
    return np.polyval([slope * bend, slope * (1 - bend), start], way)


def resistance(fixed, still, gain, speed, reach):
    conductance = (1 + gain**3 * (2 * speed) ** 2.4) ** 0.2 / still
    return fixed + 1 / conductance if speed <= reach else None


def truths(stage, points, corrections, coolings):
    return {
        **{name: loss(*point, **stage) for name, point in points.items()},
        **{correction["field"]: factor(**correction) for correction in corrections},
        "cp_resistance_k_w": resistance(**coolings[0]),
        "other_resistance_k_w": resistance(**coolings[1]),
    }
