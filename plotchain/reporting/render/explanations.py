"""Why a field got its verdict, where the numbers alone do not say."""

from collections.abc import Mapping
from typing import cast

from plotchain._util.text import figure
from plotchain.dataset import formulas
from plotchain.dataset.item import Item
from plotchain.reporting.render import wording
from plotchain.reporting.schema import FieldEntry, Report

_ROUNDING = 1e-9
_ON_THE_LIMIT = (
    "The answer is on the limit. This dataset keeps the paper's rule, which compares raw binary floats, "
    "and their rounding puts it just outside. Under PlotChain's own rule it would pass."
)
_FROM_OWN_READS = {
    "reasoning": "which is allowed: it read well, then miscalculated.",
    "perception": "which agrees with its answer: it misread, then calculated well.",
    "both": "which is neither allowed nor its answer: it misread and miscalculated.",
}


def explanation(name: str, fields: Mapping[str, FieldEntry], item: Item | None, report: Report) -> str:
    """Empty where there is nothing to add. Without the `item`, its formulas are unknown."""
    field, has_read = fields[name], report["probe"] != wording.NO_IMAGE
    if curve := field.get("curve"):
        return "" if field["passed"] else curve["summary"]
    if field["passed"]:
        return "Right, but a read that it follows from is wrong." if field["wrong_reads"] and has_read else ""
    if field["answer"] is None:
        return _no_number(field, has_read)
    if field["truth"] is None:
        return "The plot does not show this value, so only null is right."
    raw_floats = item.raw_floats if item else report["dataset"]["suite"] == "paper"
    if raw_floats and abs(abs(field["error"] or 0) - 1) < _ROUNDING:
        return _ON_THE_LIMIT
    sentences = []
    if item and has_read and name in item.derivations and field["cause"] in _FROM_OWN_READS:
        reads = {read: other["answer"] for read, other in fields.items() if not isinstance(other["answer"], tuple)}
        own = formulas.evaluate(item.derivations[name], cast(Mapping[str, float | None], reads))
        sentences.append(
            "The formula gives no number from the model's own reads, so the cause counts as both."
            if own is None
            else f"From the model's own reads the formula gives {figure(own)}, {_FROM_OWN_READS[field['cause']]}"
        )
    if mistake := field["mistake"]:
        sentences.append(f"The answer fits {wording.MISTAKE_WORDS[mistake]}.")
    return " ".join(sentences)


def _no_number(field: FieldEntry, has_read: bool) -> str:
    if field["cause"] == "format":
        return "The reply has a value for this, but it cannot be read safely as a number."
    if field["truth"] is None:
        return "The plot does not show this value, but only an explicit null says so."
    return "The model answered null, but the plot shows this value." if field["abstained"] and has_read else ""
