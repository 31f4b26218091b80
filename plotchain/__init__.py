"""PlotChain: can this multimodal model read engineering plots?

The names in `__all__` are the public API. Every submodule is private and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from plotchain._util import started as _started  # noqa: F401  It notes the time of its import.
from plotchain._util.version import VERSION as __version__

if TYPE_CHECKING:
    from plotchain._util.errors import PlotChainError
    from plotchain.dataset.item import Item
    from plotchain.dataset.loading import Dataset, load_dataset
    from plotchain.dataset.tolerance import Tolerance
    from plotchain.models.function_results import Response, TryAgain
    from plotchain.reporting.comparison import Comparison, compare_reports
    from plotchain.reporting.gate.verdict import judge
    from plotchain.reporting.schema import Gate, Report
    from plotchain.reporting.storage import load_report
    from plotchain.running.evaluate import evaluate
    from plotchain.scoring.policy import Policy, load_policy
    from plotchain.scoring.reward import reward
    from plotchain.scoring.score import FieldScore, Score, score_reply
    from plotchain.suites.generator import generate

__all__ = [
    "Comparison",
    "Dataset",
    "FieldScore",
    "Gate",
    "Item",
    "PlotChainError",
    "Policy",
    "Report",
    "Response",
    "Score",
    "Tolerance",
    "TryAgain",
    "__version__",
    "compare_reports",
    "evaluate",
    "generate",
    "judge",
    "load_dataset",
    "load_policy",
    "load_report",
    "reward",
    "score_reply",
]

# Imported on first use, so that the command line and a replay never load matplotlib or scipy.
_HOMES = {
    "_util.errors": ("PlotChainError",),
    "dataset.item": ("Item",),
    "dataset.loading": ("Dataset", "load_dataset"),
    "dataset.tolerance": ("Tolerance",),
    "models.function_results": ("Response", "TryAgain"),
    "reporting.comparison": ("Comparison", "compare_reports"),
    "reporting.gate.verdict": ("judge",),
    "reporting.schema": ("Gate", "Report"),
    "reporting.storage": ("load_report",),
    "running.evaluate": ("evaluate",),
    "scoring.policy": ("Policy", "load_policy"),
    "scoring.reward": ("reward",),
    "scoring.score": ("FieldScore", "Score", "score_reply"),
    "suites.generator": ("generate",),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
