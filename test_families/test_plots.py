"""The conformance suite: one test per item of the dataset, whatever its families are."""

from plotchain.plugin.reading import within


def test_plot(reading):
    """Every final field is within its tolerance. A checkpoint explains a miss, but cannot fail the test."""
    assert reading.answers == within(reading.item, reading.policy)
