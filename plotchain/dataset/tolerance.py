"""How far an answer may be from the truth."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import lru_cache

from plotchain._util.reading import to_number
from plotchain._util.text import quoted

_SMALLEST_TRUTH = 1e-12


@dataclass(frozen=True, slots=True)
class Tolerance:
    """An answer passes if it is within `absolute` of the truth, or within `relative` times the truth."""

    absolute: float
    relative: float

    def margin(self, truth: float) -> float:
        return max(self.absolute, self.relative * abs(truth))

    def accepts(self, answer: float, truth: float, *, raw_floats: bool = False) -> bool:
        """A value on the limit passes. With `raw_floats`, the paper's rule, binary rounding decides that case."""
        error = abs(answer - truth)
        if raw_floats:
            return error <= self.absolute or error / max(abs(truth), _SMALLEST_TRUTH) <= self.relative
        return error <= self._reach(truth)

    def limits(self, truth: float) -> tuple[float, float]:
        """For tools that compare with `<=`: wider than the margin by a rounding error, so that the limit passes."""
        return truth - self._reach(truth), truth + self._reach(truth)

    def _reach(self, truth: float) -> float:
        margin = self.margin(truth)
        return margin + 1e-15 * (abs(truth) + margin)

    def scaled(self, factor: float) -> "Tolerance":
        return Tolerance(self.absolute * factor, self.relative * factor)


def parse_tolerance(written: object) -> Tolerance:
    """Reads `[abs, rel]`, or a table with `abs`, `rel` or both."""
    parts = written
    if isinstance(written, dict) and written and set(written) <= {"abs", "rel"}:
        parts = [written.get("abs", 0), written.get("rel", 0)]
    try:
        if isinstance(parts, list) and (tolerance := _of_parts(*parts)):
            return tolerance
    except TypeError:  # There are not two parts, or one is itself a list.
        pass
    raise ValueError(f"must be [absolute, relative], two numbers of 0 or more such as [0, 0.05], not {quoted(written)}")


@lru_cache(maxsize=1024, typed=True)  # Most items of a family have the same tolerances.
def _of_parts(written_absolute: Hashable, written_relative: Hashable) -> Tolerance | None:
    absolute = to_number(written_absolute)
    relative = to_number(written_relative)
    if absolute is None or relative is None or absolute < 0 or relative < 0:
        return None
    return Tolerance(absolute, relative)
