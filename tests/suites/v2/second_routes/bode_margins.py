"""The margins from the loop's polynomials, on a fine sweep, where the family reads its drawn curves."""

from functools import reduce

import numpy as np
from scipy.signal import freqs

SWEEP = np.geomspace(1, 1000, 6000)


def response(first_db, slow, lead, delay, zeros, poles, damping):
    def polynomial(real, pairs):
        seconds = [[1 / rate**2, 2 * ratio / rate, 1] for rate, ratio in zip(pairs, damping, strict=True)]
        return reduce(np.polymul, [[1 / rate, 1] for rate in real] + seconds)

    loop = freqs(polynomial([lead], zeros), polynomial(slow, poles), SWEEP)[1] * np.exp(-1j * delay * SWEEP)
    return first_db + 20 * np.log10(np.abs(loop / loop[0])), np.degrees(np.unwrap(np.angle(loop)))


def truths(lowest_hz, loops):
    found = {}
    for ordinal, loop in zip(("first", "second", "third"), loops, strict=False):
        gain, phase = response(**loop)
        unity, reversal = (gain < 0).argmax(), (phase < -180).argmax()
        found[f"{ordinal}_phase_margin"] = 180 + phase[unity]
        found[f"cp_{ordinal}_gain_crossover"] = lowest_hz * SWEEP[unity]
        found.setdefault("gain_margin", -gain[reversal] if reversal else None)
        found.setdefault("cp_phase_crossover", lowest_hz * SWEEP[reversal] if reversal else None)
    return found
