"""Each chase along the exact correction through its point, where the family interpolates between drawn guide lines."""

import math


def from_air(feet, celsius, power):
    pascals = 101325 * (1 - 0.0065 * 0.3048 * feet / 288.15) ** (9.80665 / (287.053 * 0.0065))
    density = pascals / (287.053 * (celsius + 273.15))
    return (1.225 / density) ** power * (1 + 4e-5 * max(celsius - 10, 0) ** 2)


def from_forecast(start, swings, peaks, periods, hour):
    waves = zip(swings, peaks, periods, strict=True)
    return start - sum(
        2 * swing * math.sin(math.pi * (hour - 2 * peak) / period) * math.sin(math.pi * hour / period)
        for swing, peak, period in waves
    )


def chased(corrections, stops, shown, **entry):
    """The distance after each panel."""
    distances = [(from_air if "feet" in entry else from_forecast)(**entry)]
    for correction, stop in zip(corrections, stops, strict=True):
        way = (stop - correction["reference"]) / (correction["ticks"][-1] - correction["ticks"][0])
        growth = way * (correction["gain"] + correction["bend"] * way) * distances[-1] ** 0.25
        distances.append(distances[-1] * math.exp(growth))
    return distances if shown else [None] * len(distances)


def truths(scale, cases, corrections):
    found = {}
    for number, case in enumerate(cases, 1):
        distances = chased(corrections, **case)
        found |= {f"cp_entry_{number}": distances[0], f"distance_{number}": distances[-1]}
        if number == 1 and len(corrections) > 1:
            found["cp_second_panel_1"] = distances[1]
    return {name: distance and scale * distance for name, distance in found.items()}
