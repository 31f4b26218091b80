"""Gives the tests of a run as a whole what they assert on."""

from collections.abc import Generator
from pathlib import Path

import pytest

from plotchain._util.installation import conformance_tests
from plotchain._util.text import printable
from plotchain.reporting.schema import Gate
from plotchain.running.run import Conclusion

VERDICT_TESTS = "test_verdict.py"


class VerdictTests:
    """They are collected apart from the others, so that neither -k, --deselect nor --lf sees them."""

    def __init__(self) -> None:
        self.conclusion = Conclusion()
        self._path = conformance_tests().resolve() / VERDICT_TESTS

    def collect(self, session: pytest.Session, name: str) -> pytest.Item:
        module = pytest.Module.from_parent(session, path=self._path)
        return next(test for test in module.collect() if isinstance(test, pytest.Item) and test.name == name)

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        return True if collection_path == self._path else None

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> Generator[None, object, object]:
        """Shows a verdict as its reasons alone. With a traceback it looks like a crash."""
        try:
            return (yield)
        except AssertionError as error:
            if pyfuncitem.path != self._path:
                raise
            reasons = str(error).partition("\n")[0]
        pytest.fail(reasons, pytrace=False)

    @pytest.fixture
    def verdict(self) -> str:
        """The gate's verdict: pass, regressed or incomplete."""
        return self._gate()["verdict"]

    @pytest.fixture
    def reasons(self) -> str:
        """Why the gate did not pass."""
        return printable("; ".join(self._gate()["reasons"]))

    @pytest.fixture
    def gaps(self) -> list[str]:
        """What the run lacks."""
        return list(map(printable, self.conclusion.gaps))

    def _gate(self) -> Gate:
        report = self.conclusion.report
        if report is None or report["gate"] is None:
            pytest.skip("the run has no verdict")
        return report["gate"]
