"""The tests of a run as a whole. The plugin runs one of them last, and no selection can leave it out."""


def test_gate(verdict, reasons):
    """Under a baseline or a floor, this decides, and the misses that it allows are xfails."""
    assert verdict == "pass", reasons


def test_the_run_is_complete(gaps):
    """Without a gate, this runs only if replies are lacking and no other test has failed."""
    assert not gaps
