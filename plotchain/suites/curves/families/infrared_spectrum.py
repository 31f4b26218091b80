"""Infrared spectra with broad and narrow bands, on a wavenumber axis that falls. Several are stacked."""

import numpy as np

from plotchain.suites.curves.families._asking import ask, some_of
from plotchain.suites.curves.families._drawing import WIDE, bump, frame, span, wander
from plotchain.suites.engine.api import Dice, Floats, Problem, Sheet

LOOKS = ("textbook",) * 4 + ("spreadsheet", "spreadsheet", "instrument", "scan", "scan", "photo")

DRAWN = (1, 1, 2, 3, 3)  # spectra, by level
FINGERPRINT_BANDS = (6, 10, 8, 8, 9)
NAMES = ("Untreated", "Cured", "Aged", "Blend", "Extract", "Residue", "Film")
# The range of each group's wavenumber and its half width, in cm⁻¹, and the share of samples that have it.
GROUPS = {
    "O-H": (3250, 3450, 130, 0.7),
    "C-H, asymmetric": (2915, 2970, 26, 1),
    "C-H, symmetric": (2830, 2865, 18, 0.8),
    "C≡N": (2210, 2260, 13, 0.2),
    "C=O": (1690, 1745, 17, 0.8),
    "C=C": (1580, 1630, 18, 0.7),
}


def build(dice: Dice, level: int, sheet: Sheet) -> Problem:
    count = DRAWN[level - 1]
    names, left_out = some_of(dice, NAMES, count)
    wavenumbers = np.arange(dice.choice("lowest", (500, 600, 650)), 4001, 2.0)
    spectra = [_absorbance(dice, name, wavenumbers, FINGERPRINT_BANDS[level - 1]) for name in names]

    ax = frame(sheet, WIDE)
    ax.set(xlim=(4000, 500), xlabel="Wavenumber (cm⁻¹)")
    if sheet.style.name in ("textbook", "scan") and dice.share("grid") < 0.7:  # as journals print them
        ax.grid(False, which="both")
        ax.minorticks_on()
    if count == 1:
        heights = [100 * 10 ** -spectra[0]]
        ax.set(ylim=(0, 100), ylabel="Transmittance (%)")
        shown = "the transmittance (y) of a sample against wavenumber (x)"
        unit = "%"
    else:
        offset = dice.uniform("offset", 0.75, 1)
        heights = [spectrum + 0.05 + offset * rank for rank, spectrum in enumerate(spectra)]
        span(ax.yaxis, 0, 1.04 * heights[-1].max())
        ax.set(ylabel="Absorbance (offset)")
        shown = "absorbance (y) against wavenumber (x). The spectra are stacked: give y as drawn, with the offset"
        unit = "absorbance units"
    curves = [
        sheet.curve(ax, wavenumbers, height, name, pen=pen, dash=0, weight=0.85, label="legend" if count == 1 else "on")
        for pen, (name, height) in enumerate(zip(names, heights, strict=True))
    ]
    fields = ask(dice, level, curves, left_out, ("cm⁻¹", unit), wording='the spectrum "{}"')
    return Problem("Infrared spectra", f"The plot shows {shown}.", fields, {"samples": names})


def _absorbance(dice: Dice, name: str, wavenumbers: Floats, fingerprint_bands: int) -> Floats:
    random = dice.generator(f"bands {name}")
    bands = [
        (random.uniform(low, high), float(width))
        for low, high, width, share in GROUPS.values()
        if random.random() < share
    ]
    places = random.choice(np.arange(720, 1520, 50), fingerprint_bands, replace=False)
    bands += [(place + random.uniform(-10, 10), random.uniform(11, 34)) for place in places]
    total = 0.05 + 0.015 * wander(dice, name, len(wavenumbers)) + 0.05 * bump(wavenumbers, 600, 700)
    for place, width in bands:
        lorentzian = 1 / (1 + ((wavenumbers - place) / width) ** 2)
        total += (0.07 + 0.65 * random.random() ** 2) * (lorentzian + bump(wavenumbers, place, 1.2 * width)) / 2
    return np.asarray(total)
