"""Two runs that want the same reply."""

import pytest

from plotchain.models.failures import CallFailed
from plotchain.running.calling.claims import Claims
from plotchain.running.calling.control import Control
from tests.support.calling_bench import SimulatedClock


def test_a_wait_for_a_suspended_run_is_announced_and_ends(tmp_path):
    said = []
    cassette = tmp_path / "reply.json"
    suspended = Claims(Control(print), tmp_path)
    waiting = Claims(Control(said.append, SimulatedClock()), tmp_path, patience_s=5)
    with suspended.holding(cassette), pytest.raises(CallFailed, match="for 5 s"), waiting.holding(cassette):
        pytest.fail("both runs hold the claim")
    (notice,) = said
    assert "waiting for another run" in notice
    assert list(tmp_path.iterdir()) == []
