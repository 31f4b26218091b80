"""The conformance suite: one test per item of the dataset, whatever its families are."""

from plotchain.plugin.worker import ToleranceMiss
from plotchain.reporting.render.terminal import failure_table


def test_plot(reading):
    item, score = reading.item, reading.score
    if not all(score.fields[name].passed for name in item.final_fields):
        raise ToleranceMiss(failure_table(item, score, reading.reply_text))
