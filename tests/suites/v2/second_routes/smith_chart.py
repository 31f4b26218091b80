"""Each impedance by the transmission line equation, where the family turns the reflection coefficient."""

import math


def impedance(antenna, detuning):
    loss, slope, tuned, *parasitic, line, turn = antenna
    load = complex(loss, slope * (detuning - tuned))
    for peak, sharpness, middle in (parasitic[:3], parasitic[3:]):
        load += 1 / complex(1 / peak, sharpness * (detuning - middle) / peak)
    tangent = math.tan((turn + line * detuning) / 2)
    return (load + 1j * tangent) / (1 + 1j * load * tangent)


def truths(antennas, ohms, detuning):
    found = {}
    for ordinal, antenna in zip(("first", "second", "third", "fourth"), antennas, strict=False):
        z = antenna and impedance(antenna, detuning)
        found[f"{ordinal}_resistance_ohm"] = z and ohms * z.real
        found[f"{ordinal}_reactance_ohm"] = z and ohms * z.imag
        found[f"cp_{ordinal}_reflection"] = z and abs((z - 1) / (z + 1))
    return found
