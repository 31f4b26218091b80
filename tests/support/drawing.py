"""Where the generator can be held to the frozen suites' bytes."""

from importlib.metadata import version

import numpy as np
import pytest

# The last digits of a number depend on the processor, and the suites were drawn on x86-64 with AVX2.
HAS_AVX2 = "X86_V3" in np.show_config(mode="dicts")["SIMD Extensions"].get("found", ())


def skip_unless_same_libraries(frozen):
    if others := {name: wanted for name, wanted in frozen.manifest["libraries"].items() if version(name) != wanted}:
        pytest.skip(f"pixels depend on the libraries, and the suite was drawn with {others}")


def lines_of(dataset):
    return set(dataset.source.read_text().splitlines())
