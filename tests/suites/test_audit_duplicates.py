import pytest

from plotchain.suites.audit import audit
from tests.support.datasets import line, write_lines


def asked(number, picture, question, **truths):
    tolerances = {name: [0.1, 0] for name in truths}
    changes = {"image_path": f"images/{picture}.png", "question": question, "derivations": None}
    return line(number, type="plots", ground_truth=truths, tolerances=tolerances, **changes)


@pytest.mark.parametrize(
    ("first", "second", "finding"),
    [
        (asked(0, 0, "Peak?", v=1), asked(1, 0, "Mean?", v=2), None),
        (asked(0, 0, "Peak?", v=1), asked(1, 0, "Mean?", v=1), None),
        (asked(0, 0, "Peak?", v=1), asked(1, 1, "Mean?", v=1), None),
        (asked(0, 0, "Peak?", v=None), asked(1, 1, "Peak?", v=None), None),
        (asked(0, 0, "Peak?", v=1), asked(1, 0, "Peak?", v=2), "the same picture"),
        (asked(0, 0, "Peak?", v=1), asked(1, 0, "Peak?", v=1), "the same picture"),
        (asked(0, 0, "Peak?", v=1), asked(1, 1, "Peak?", v=1), "the same truths"),
        (asked(0, 0, "Peak?", v=1, t=2), asked(1, 1, "Top?", v=1, t=2), "the same truths"),
    ],
)
def test_only_a_repeated_question_is_a_duplicate(tmp_path, first, second, finding):
    checks = {check.name: check for check in audit(write_lines(tmp_path, [first, second]))}
    assert checks["duplicates"].findings == ([f"{finding}: item_000, item_001"] if finding else [])
