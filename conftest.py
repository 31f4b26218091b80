from pathlib import Path

import pytest

pytest_plugins = ["plotchain.plugin"]

OWN_TESTS = Path(__file__).parent / "tests"


def pytest_collectstart(collector: pytest.Collector) -> None:
    """Gives the project's own tests their fixtures, if this checkout has them.

    A tests/conftest.py would be loaded by every conformance run too, and would slow each of its tests.
    """
    is_own_module = isinstance(collector, pytest.Module) and OWN_TESTS in collector.path.parents
    if is_own_module and (OWN_TESTS / "support/fixtures.py").exists():
        collector.config.pluginmanager.import_plugin("tests.support.fixtures")
        collector.add_marker(pytest.mark.usefixtures("no_real_provider", "lean_processes", "signals_reach_the_runs"))
