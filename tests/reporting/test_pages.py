"""The pages in a real browser, and hostile text in every kind of output."""

import csv
import json
import shutil

import pytest
from PIL import Image

from plotchain import load_dataset
from plotchain.cli import main
from plotchain.reporting.gate import judge
from plotchain.reporting.render import markdown
from plotchain.reporting.render.run_page import write_run_page
from plotchain.reporting.storage import write_report
from tests.support.datasets import every_fourth_wrong, line, number_of, right, write_lines, wrong
from tests.support.reports import report_of

HOSTILE = '=cmd|</pre><script>document.title="hacked"</script><img src=x>\x1b[2J\n# $\\frac{ [a](b) @all'
pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


def opened(browser, path, width=1280):
    page = browser.new_page(viewport={"width": width, "height": 900}, offline=True)
    page.goto(path.as_uri())
    return page


def shown(page):
    return page.locator(".item:visible summary b").all_inner_texts()


@pytest.mark.parametrize("width", [1280, 375])
def test_the_run_page_puts_new_failures_first_and_filters(browser, work, width):
    Image.effect_noise((15, 50_000), 90).save(work.dataset / "images/7.png")
    baseline = report_of(work.dataset, lambda image: wrong(image) if number_of(image) in (0, 3) else right(image))
    report = report_of(work.dataset, every_fourth_wrong)
    report["gate"] = judge(report, baseline)
    write_run_page(work.folder / "run.html", report, load_dataset(work.dataset), baseline)
    assert (work.folder / "run.html").stat().st_size < (work.dataset / "images/7.png").stat().st_size
    page = opened(browser, work.folder / "run.html", width)

    assert shown(page)[:3] == ["item_007", "item_003", "item_000"]
    first = page.locator(".item").first
    assert first.locator("tr").nth(1).locator("td").all_inner_texts() == ["107", "1\nperception", "107", "102 to 112"]
    first.locator("img").scroll_into_view_if_needed()
    assert first.locator("img").evaluate("image => image.decode().then(() => image.naturalHeight)") > 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.select_option("[name=outcome]", "failing")
    assert shown(page) == ["item_007", "item_003"]
    page.select_option("[name=difficulty]", "clean")
    assert shown(page) == ["item_003"]
    page.fill("[name=search]", "no such text")
    assert page.inner_text("#shown") == "0 of 8"


def test_hostile_text_stays_text_in_a_run(browser, work, server):
    write_lines(work.dataset, [line(0, id=HOSTILE, type=HOSTILE, difficulty=HOSTILE), line(1)])
    server.respond = lambda seen: HOSTILE + "\ud83d"
    options = [*server.options("compat"), f"--model=compat:{HOSTILE}", f"--take={HOSTILE}", "--color=no", "-n2"]
    run = work.pytest(*options, f"--junitxml={work.folder / 'junit.xml'}")
    assert run.status == 1 and "\x1b" not in run.output and len(work.replies()) == 2
    page = opened(browser, work.folder / "report.html")
    assert page.locator("script").count() == 1 and page.locator("img").count() == 2
    assert "<script>" in page.inner_text("h1") and "<script>" in page.locator("pre").first.inner_text()
    summary = (work.folder / "report.md").read_text()
    assert not any(active in summary for active in ("<", "\x1b", "[", "@", "$\\", "cmd|", "\n# "))


def test_compare_writes_every_format_and_hostile_names_stay_text(browser, work, capsys):
    paths = [work.folder / f"{number}.json" for number in range(3)]
    reports = [report_of(work.dataset, reply) for reply in (every_fourth_wrong, right, right)]
    reports[0]["model"] = HOSTILE
    reports[0]["cost"]["usd"] = 0.08
    for report, path in zip(reports, paths, strict=True):
        write_report(report, path)
    out = work.folder / "compared"
    assert main(["compare", *map(str, paths), f"--out={out}"]) == 0
    assert "\x1b" not in capsys.readouterr().out
    rows = list(csv.DictReader((out / "leaderboard.csv").read_text().splitlines()))
    assert [(row["run"][:12], row["passed"]) for row in rows] == [
        ("gpt-test [2]", "8"),
        ("gpt-test [3]", "8"),
        ("'=cmd|</pre>", "6"),
    ]
    assert float(rows[2]["cost_per_item_usd"]) == 0.01
    assert [pair["lost"] for pair in json.loads((out / "compare.json").read_text())["pairs"]] == [0, 2, 2]
    assert "<" not in (out / "compare.md").read_text()
    page = opened(browser, out / "index.html", width=375)
    assert page.locator("script").count() == 0 and page.locator("img").count() == len(list(out.glob("*.png"))) == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_compare_refuses_reports_of_different_datasets(work, capsys):
    for name, dataset in (("a", work.dataset), ("b", write_lines(work.folder / "other", [line()]))):
        write_report(report_of(dataset, right), work.folder / f"{name}.json")
    assert main(["compare", str(work.folder / "a.json"), str(work.folder / "b.json"), f"--out={work.folder}/out"]) == 4
    assert "b.json: cannot be compared: it was made with another dataset" in capsys.readouterr().err


def test_markdown_keeps_ordinary_names_readable():
    assert markdown.escaped("gpt-4.1: bode_phase (-3 +1)") == "gpt-4.1: bode_phase (-3 +1)"
    assert markdown.table(["a"], [["x|_y_"]]).splitlines()[2] == "| x&#124;&#95;y&#95; |"
