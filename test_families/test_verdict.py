"""The tests of a run as a whole. The plugin runs one of them last, and no selection can leave it out."""


def test_gate(verdict, reasons):
    """With a baseline or a required pass rate, this test decides the run. The misses that it allows are xfails."""
    assert verdict == "pass", f"{verdict}: {reasons}"


def test_the_run_is_complete(gaps):
    """Without a gate, this runs only if replies are lacking and no other test has failed."""
    assert not gaps, "; ".join(gaps)
