"""The centrifugal pump that pump_map draws, and the units of its catalogue."""

from dataclasses import dataclass
from typing import Any

import numpy as np

SPEEDS_RPM = (1450, 1750, 2900, 3550)


@dataclass(frozen=True)
class Units:
    flow: str
    head: str
    power: str
    divisor: int  # of flow times head, for the power that is given to water
    per_m3_s: float
    flow_steps: tuple[int, ...]
    head_steps: tuple[int, ...]


UNITS = (
    Units("m³/h", "m", "kW", 367, 3600, (10, 20, 25, 50, 100), (4, 5, 8, 10, 15)),
    Units("L/s", "m", "kW", 102, 1000, (5, 10, 20, 40), (4, 5, 8, 10, 15)),
    Units("US gpm", "ft", "hp", 3960, 15850, (50, 100, 200, 400), (10, 20, 25, 40, 50)),
)


@dataclass(frozen=True)
class Pump:
    """By the affinity laws: `size` is a share of the full diameter or speed, `load` of the flow at best efficiency."""

    best_flow: float
    shut_off: float
    hump: float
    power: float
    saddle: float
    peak: float
    trim_loss: float

    def flow(self, load: Any, size: Any) -> Any:
        return self.best_flow * size * load

    def head(self, load: Any, size: Any) -> Any:
        recirculation = self.saddle * np.exp(-(((load - 0.45) / 0.22) ** 2))
        return self.shut_off * size**2 * (1 + self.hump * load - (0.19 + self.hump) * load**self.power - recirculation)

    def efficiency(self, load: Any, size: Any) -> Any:
        return self.peak * (1 - self.trim_loss * (1 - size)) * load * (2 - load)


def sized(pump: Pump, units: Units) -> tuple[int, float]:
    """The motor speed that gives a specific speed near 25, and the diameter in mm for a head coefficient of 1.1."""
    metres = pump.shut_off * (1 if units.head == "m" else 0.3048)
    ideal = 25 * (0.8 * metres) ** 0.75 / np.sqrt(pump.best_flow / units.per_m3_s)
    rpm = min(SPEEDS_RPM, key=lambda speed: abs(speed - ideal))
    return rpm, 6e4 / (np.pi * rpm) * np.sqrt(2 * 9.81 * metres / 1.1)
