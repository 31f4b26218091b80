"""Each group velocity by differencing the mode's wavenumber, where the family uses the derivative's closed form."""

import numpy as np

ORDINALS = ("first", "second", "third", "fourth", "fifth")


def wavenumber(frequency, cut_off, slownesses, onsets, widths):
    q = np.sqrt(frequency**2 - cut_off**2)
    return slownesses[0] * q + np.diff(slownesses) @ (widths * np.logaddexp(0, 2 * (q - np.array(onsets)) / widths)) / 2


def group_velocity(frequency, mode):
    if frequency < mode["cut_off"]:
        return None
    return 2e-5 / (wavenumber(frequency + 1e-5, **mode) - wavenumber(frequency - 1e-5, **mode))


def truths(top_khz, scale, modes, asked_khz):
    found = {}
    for ordinal, mode, frequencies in zip(ORDINALS, modes, asked_khz, strict=False):
        for name, khz in zip((f"{ordinal}_velocity", f"cp_{ordinal}_midway"), frequencies, strict=False):
            velocity = group_velocity(khz / top_khz, mode)
            found[name] = velocity and velocity * scale
    return found
