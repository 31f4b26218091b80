"""Why a field was missed. A derivation, applied to the model's own reads, tells a misreading from a miscalculation."""

from collections.abc import Mapping
from typing import Literal

from plotchain._util.reading import to_number
from plotchain.dataset import formulas
from plotchain.dataset.item import Item
from plotchain.dataset.tolerance import Tolerance
from plotchain.scoring.parsing import Parsed

Cause = Literal["perception", "reasoning", "both", "no_answer", "invented", "format"]
Mistake = Literal["other_curve", "other_axis", "unit_prefix", "sign"]

_PREFIX_FACTORS = (1e3, 1e-3, 1e6, 1e-6, 1e9, 1e-9)
_NEIGHBOURS: tuple[Mistake, ...] = ("other_curve", "other_axis")


def cause_of_miss(item: Item, name: str, parsed: Parsed, tolerance: Tolerance) -> Cause:
    answer, truth = parsed.values[name], item.truth[name]
    if answer is None:
        return "format" if name in parsed.unreadable else "no_answer"
    if truth is None:
        return "invented"
    if name not in item.derivations:
        return "perception"
    from_own_reads = formulas.evaluate(item.derivations[name], parsed.values)
    if from_own_reads is None:
        return "both"
    if tolerance.accepts(from_own_reads, truth, raw_floats=item.raw_floats):
        return "reasoning"
    return "perception" if tolerance.accepts(answer, from_own_reads) else "both"


def mistake_in(item: Item, name: str, answer: float, tolerance: Tolerance) -> Mistake | None:
    """What a wrong number agrees with, to within the field's tolerance."""
    truth = item.truth[name]
    if truth is None:
        return None
    for kind in _NEIGHBOURS:
        if any(tolerance.accepts(answer, value) for value in _neighbours(item, name, kind)):
            return kind
    # Where zero passes, so does any number divided by a thousand, and the sign means little.
    if tolerance.accepts(0, truth):
        return None
    if any(tolerance.accepts(answer * factor, truth) for factor in _PREFIX_FACTORS):
        return "unit_prefix"
    return "sign" if tolerance.accepts(-answer, truth) else None


def _neighbours(item: Item, name: str, kind: Mistake) -> list[float]:
    read = item.reads.get(name)
    values = read.get(kind) if isinstance(read, dict) else None
    return [number for value in values if (number := to_number(value)) is not None] if isinstance(values, list) else []


def rests_on_wrong_reads(item: Item, name: str, passed: Mapping[str, bool]) -> bool:
    """Whether a right answer stands on a read that is wrong or absent."""
    if name not in item.derivations or not passed[name]:
        return False
    return not all(passed[read] for read in formulas.inputs(item.derivations[name]))
