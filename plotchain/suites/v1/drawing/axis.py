"""An axis: its window, its unit and its ticks. Values are always in the unit that the fields are asked in."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_PREFIXED_UNITS = {"s", "Hz", "V", "A"}
_PREFIXES = (("k", 1e3), ("", 1.0), ("m", 1e-3), ("µ", 1e-6))
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Point(NamedTuple):
    x: float
    y: float


class Ticks(NamedTuple):
    labelled: dict[float, str]
    minor: list[float]


@dataclass(frozen=True)
class Axis:
    """`log` is labelled 100, 1k, 10k; `powers` is a log axis labelled 10², 10³, 10⁴."""

    quantity: str
    unit: str
    low: float
    high: float
    scale: Literal["linear", "log", "powers"] = "linear"

    @property
    def span(self) -> float:
        return self.high - self.low

    @property
    def label(self) -> str:
        unit, _ = self._shown_unit()
        return f"{self.quantity} ({unit})" if unit else self.quantity

    def fraction(self, value: ArrayLike) -> Floats:
        """Where a value lies: 0 at the low end, 1 at the high end."""
        values = np.asarray(value, dtype=np.float64)
        if self.scale == "linear":
            return (values - self.low) / self.span
        return np.log(values / self.low) / math.log(self.high / self.low)

    def at(self, fraction: ArrayLike) -> Floats:
        """The inverse of `fraction`."""
        fractions = np.asarray(fraction, dtype=np.float64)
        if self.scale == "linear":
            return self.low + fractions * self.span
        return self.low * np.power(self.high / self.low, fractions)

    def samples(self, count: int = 800) -> Floats:
        return self.at(np.linspace(0, 1, count))

    def ticks(self, *, sparse: bool) -> Ticks:
        return self._linear_ticks(sparse) if self.scale == "linear" else self._log_ticks(sparse)

    def _shown_unit(self) -> tuple[str, float]:
        if self.unit == "%":  # a ratio, asked for as a plain number
            return "%", 0.01
        if self.scale != "linear" or self.unit not in _PREFIXED_UNITS:
            return self.unit, 1.0
        largest = max(abs(self.low), abs(self.high))
        prefix, size = next((entry for entry in _PREFIXES if largest >= 0.9 * entry[1]), _PREFIXES[-1])
        return prefix + self.unit, size

    def _linear_ticks(self, sparse: bool) -> Ticks:
        _, size = self._shown_unit()
        step, parts = _round_step(self.span / size / (3 if sparse else 5), degrees=self.unit == "deg")
        decimals = len(f"{step:.8f}".rstrip("0").partition(".")[2])
        fine = step / parts
        ticks = Ticks({}, [])
        for count in range(math.ceil(self.low / size / fine), math.floor(self.high / size / fine) + 1):
            if count % parts == 0:
                ticks.labelled[count * fine * size] = f"{count * fine:.{decimals}f}".replace("-", "\N{MINUS SIGN}")
            elif not sparse:
                ticks.minor.append(count * fine * size)
        return ticks

    def _log_ticks(self, sparse: bool) -> Ticks:
        """Minor ticks stay even when sparse: without them a log axis cannot be interpolated by eye."""
        labelled_digits = (1,) if sparse or self.scale == "powers" else (1, 2, 5)
        ticks = Ticks({}, [])
        for exponent in range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1):
            for digit in range(1, 10):
                value = digit * 10.0**exponent
                if not self.low <= value <= self.high:
                    continue
                if digit not in labelled_digits:
                    ticks.minor.append(value)
                elif self.scale == "powers":
                    ticks.labelled[value] = "10" + str(exponent).translate(_SUPERSCRIPTS)
                else:
                    ticks.labelled[value] = _abbreviated(value)
        return ticks


def _round_step(at_most: float, *, degrees: bool) -> tuple[float, int]:
    """The largest round step within a limit, and how many minor steps it holds."""
    if degrees and at_most >= 15:
        return next((step, 3) for step in (90, 45, 30, 15) if step <= at_most)
    decade = 10.0 ** math.floor(math.log10(at_most))
    rounds = ((5, 5), (2.5, 5), (2, 4))
    return next(((digits * decade, parts) for digits, parts in rounds if digits * decade <= at_most), (decade, 5))


def _abbreviated(value: float) -> str:
    suffix, size = ("M", 1e6) if value >= 1e6 else ("k", 1e3) if value >= 1e3 else ("", 1.0)
    return f"{value / size:g}{suffix}"
