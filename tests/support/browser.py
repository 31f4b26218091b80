"""Chromium, for the tests and the benchmark of the pages."""

import shutil
from contextlib import contextmanager

HOSTILE = '=cmd|</pre></script><script>document.title="hacked"</script><img src=x>\x1b[2J\n# $\\frac{ [a](b) @all &a=%'
PROGRAM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=PROGRAM, args=["--disable-background-networking"])


def shown(page):
    return page.locator(".item summary b").all_inner_texts()


def hidden_columns(page):
    """The names of rows and the deciding cells that are out of view, with each table scrolled to either end."""
    return page.evaluate("""() => [0, 1e4].flatMap((scrolled) => {
      for (const box of document.querySelectorAll(".scroll")) box.scrollLeft = scrolled;
      return [...document.querySelectorAll(".scroll tbody th, .decided tbody th + td")].filter((cell) => {
        const { left, right } = cell.getBoundingClientRect();
        const covered = left < cell.previousSibling?.getBoundingClientRect().right - 1;
        return left < 0 || right > innerWidth || covered;
      }).map((cell) => cell.textContent);
    })""")
