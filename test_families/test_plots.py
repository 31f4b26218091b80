"""The conformance suite: one test per item of the dataset, whatever its families are."""

from plotchain.plugin.tests import ToleranceMiss
from plotchain.reporting.render.terminal import failure_table


def test_plot(reading):
    item, entry = reading.item, reading.entry
    if not all(entry["fields"][name]["passed"] for name in item.final_fields):
        raise ToleranceMiss(failure_table(item, entry))
