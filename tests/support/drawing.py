"""Where the generator can be held to the frozen suites' bytes."""

from importlib.metadata import version

import numpy as np
import pytest


def skip_unless_drawn_alike(frozen):
    if others := {name: wanted for name, wanted in frozen.manifest["libraries"].items() if version(name) != wanted}:
        pytest.skip(f"pixels depend on the libraries, and the suite was drawn with {others}")
    if "X86_V3" not in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ()):
        pytest.skip("the last digits depend on the processor, and the suite was drawn on x86-64 with AVX2")


def lines_of(dataset):
    return set(dataset.source.read_text().splitlines())
