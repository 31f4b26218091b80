"""PlotChain: can this multimodal model read engineering plots?

The names in `__all__` are the public API. Every submodule is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plotchain.version import VERSION as __version__

if TYPE_CHECKING:
    from plotchain.comparison import Comparison, compare_reports
    from plotchain.dataset import Dataset, load_dataset
    from plotchain.errors import PlotChainError
    from plotchain.gate import judge
    from plotchain.generator import generate
    from plotchain.item import Item
    from plotchain.policy import Policy, load_policy
    from plotchain.report_files import load_report
    from plotchain.report_format import Gate, Report
    from plotchain.scoring import FieldScore, Score, score_reply
    from plotchain.tolerance import Tolerance

__all__ = [
    "Comparison",
    "Dataset",
    "FieldScore",
    "Gate",
    "Item",
    "PlotChainError",
    "Policy",
    "Report",
    "Score",
    "Tolerance",
    "__version__",
    "compare_reports",
    "generate",
    "judge",
    "load_dataset",
    "load_policy",
    "load_report",
    "score_reply",
]

# Imported on first use, so that the command line and a replay never load matplotlib or scipy.
_HOMES = {
    "comparison": ("Comparison", "compare_reports"),
    "dataset": ("Dataset", "load_dataset"),
    "errors": ("PlotChainError",),
    "gate": ("judge",),
    "generator": ("generate",),
    "item": ("Item",),
    "policy": ("Policy", "load_policy"),
    "report_files": ("load_report",),
    "report_format": ("Gate", "Report"),
    "scoring": ("FieldScore", "Score", "score_reply"),
    "tolerance": ("Tolerance",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
