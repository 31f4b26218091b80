"""What a benchmark returns."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """A measured value, usually a ratio of two timings from the same run, and the most that it may be."""

    name: str
    value: float
    limit: float
    detail: str
