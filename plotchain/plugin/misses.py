"""Shows a wrong answer as its table alone: whole, and without the same source above each of hundreds."""

from collections.abc import Generator
from copy import copy

import pytest

from plotchain.plugin.reading import Answers, Within
from plotchain.reporting.render.terminal import failure_table
from plotchain.scoring.policy import Policy


class ToleranceMiss(pytest.fail.Exception):  # type: ignore[misc,name-defined]
    """A wrong answer. It has its own class, so that an xfail can hide neither an outage nor another assertion."""

    def __init__(self, table: str) -> None:
        super().__init__(table, pytrace=False)


class Misses:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._table: str | None = None

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> list[str] | None:
        if op == "==" and isinstance(left, Answers) and isinstance(right, Within) and right.policy is self._policy:
            self._table = failure_table(right.item, left.entry)
            return self._table.splitlines()
        return None

    @pytest.hookimpl(wrapper=True)
    def pytest_pyfunc_call(self) -> Generator[None, object, object]:
        self._table = None
        try:
            return (yield)
        except AssertionError as error:
            if self._table is None or self._table.partition("\n")[0] not in str(error):
                raise
        raise ToleranceMiss(self._table)

    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> pytest.TestReport | None:
        """Makes the report that pytest would, without its search through a traceback that is never shown."""
        if not (call.excinfo and isinstance(call.excinfo.value, ToleranceMiss)):
            return None
        call.excinfo = _without_callers(call.excinfo.value)
        as_if_passed = copy(call)
        as_if_passed.excinfo = None
        report = pytest.TestReport.from_item_and_call(item, as_if_passed)
        report.outcome = "failed"
        report.longrepr = call.excinfo.getrepr(style="value", tbfilter=False)
        return report


def _without_callers(miss: ToleranceMiss) -> pytest.ExceptionInfo[BaseException]:
    """Another plugin may keep the exception, and with it every frame."""
    last = miss.__traceback__
    while last and last.tb_next:
        last = last.tb_next
    return pytest.ExceptionInfo.from_exception(miss.with_traceback(last))
