"""Items of any seed, for properties that hold in every family."""

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st


def for_any_item(examples):
    """Give the test a `seed` and an `index`, the same ones on every run."""
    quick = settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )
    quick = settings(quick, phases=[Phase.generate])  # a smaller seed is no simpler
    return lambda test: quick(given(seed=st.integers(0, 2**64), index=st.integers(0, 999))(test))
