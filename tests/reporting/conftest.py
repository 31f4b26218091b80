"""The browser that the tests of the pages share."""

import pytest

from tests.support.browser import PROGRAM, chromium


@pytest.fixture(scope="module")
def browser_tab():
    if not PROGRAM:
        pytest.skip("needs Chromium on the PATH")
    with chromium() as browser:
        yield browser.new_page(offline=True)


@pytest.fixture
def visit(browser_tab):
    """Opens a file afresh. A script error, or anything that the page's policy blocks, fails the test."""
    errors = []
    listeners = {"pageerror": lambda error: errors.append(error), "console": lambda line: errors.append(line.text)}

    def open_file(path, view="", width=1280):
        browser_tab.goto("about:blank")
        browser_tab.set_viewport_size({"width": width, "height": 900})
        browser_tab.goto(path.as_uri() + view)
        return browser_tab

    for event, listener in listeners.items():
        browser_tab.on(event, listener)
    yield open_file
    for event, listener in listeners.items():
        browser_tab.remove_listener(event, listener)
    assert errors == []
