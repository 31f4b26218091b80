"""What decides the last digits and the pixels of a plot: the libraries, and the kind of processor."""

import os
import platform
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any

_LIBRARIES = ("matplotlib", "numpy", "pillow", "scipy")
# It drew the frozen suites, and a manifest names the processor only if it is another.
_USUAL_PROCESSOR = "Linux x86_64 X86_V3"


def manifest_facts() -> dict[str, Any]:
    """Describes this setup for the manifest of a dataset that it draws."""
    facts: dict[str, Any] = {"libraries": {name: version(name) for name in _LIBRARIES}}
    if _processor() != _USUAL_PROCESSOR:
        facts["processor"] = _processor()
    return facts


def missing_here(manifest: Mapping[str, Any]) -> list[str]:
    """Names what drew a dataset, and is not what this setup has."""
    missing = []
    libraries = manifest.get("libraries")
    if isinstance(libraries, dict):
        missing += [
            f"{name} {libraries[name]}" for name in _LIBRARIES if libraries.get(name) not in (None, version(name))
        ]
    if manifest.get("processor", _USUAL_PROCESSOR) != _processor():
        missing.append("the kind of processor that drew the dataset")
    return missing


def routines_to_turn_off() -> list[str]:
    """Lists numpy's AVX-512 routines. They round differently, which would change a seed's truths and pixels."""
    if os.environ.get("NPY_ENABLE_CPU_FEATURES"):  # numpy refuses to start with both lists
        return []
    return [feature for feature in _numpy_features() if feature.startswith(("AVX512", "X86_V4"))]


def _processor() -> str:
    turned_off = routines_to_turn_off()
    in_use = [feature for feature in _numpy_features() if feature not in turned_off]
    return " ".join([platform.system(), platform.machine(), *in_use])


def _numpy_features() -> list[str]:
    import numpy as np

    return list(np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()))
