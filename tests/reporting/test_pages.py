"""The page of a run in a real browser, and hostile text in every kind of output."""

import itertools
import json
import re

import pytest
from PIL import Image

from plotchain import load_dataset
from plotchain.reporting.gate.verdict import judge
from plotchain.reporting.render import findings, markdown
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.render.run_page import write_run_page
from tests.support.browser import HOSTILE, hidden_columns, shown
from tests.support.datasets import every_fourth_wrong, line, number_of, right, write_lines, wrong
from tests.support.reports import report_of

pytestmark = pytest.mark.xdist_group("browser")


def written(work, report, baseline=None):
    report["gate"] = baseline and judge(report, baseline)
    write_run_page(work.folder / "run.html", run_contents(report, baseline), load_dataset(work.dataset))
    return work.folder / "run.html"


@pytest.fixture
def gated(work):
    """Item 7 is newly failing, 0 is newly passing and 3 fails in both runs."""
    baseline = report_of(work.dataset, lambda image: wrong(image) if number_of(image) in (0, 3) else right(image))
    return written(work, report_of(work.dataset, every_fourth_wrong), baseline)


def test_the_address_holds_the_view_through_back_and_reload(visit, gated):
    page = visit(gated)
    assert shown(page)[:3] == ["item_007", "item_003", "item_000"]
    assert page.get_attribute("#conclusion", "class") == "notice good"
    page.select_option("[name=outcome]", "failing")
    assert shown(page) == ["item_007", "item_003"]
    page.select_option("[name=difficulty]", "clean")
    page.click(".item summary")
    assert page.url.endswith("#outcome=failing&difficulty=clean&item=item_003")
    page.reload()
    assert page.locator(".item[open] summary b").all_inner_texts() == shown(page) == ["item_003"]
    page.locator("[name=search]").press_sequentially("zzz")
    assert page.inner_text("#shown") == "0 of 8"
    for count, difficulty in ((1, "clean"), (2, ""), (8, "")):
        page.go_back()
        page.wait_for_selector(f"#shown:text-is('{count} of 8')")
        assert (page.input_value("[name=difficulty]"), page.input_value("[name=search]")) == (difficulty, "")
    page = visit(gated, "#family=gamma")
    assert (page.input_value("[name=family]"), page.inner_text("#shown")) == ("gamma", "0 of 8")


def test_the_keyboard_leads_from_a_count_to_its_enlarged_plot_in_a_narrow_window(visit, gated):
    page = visit(gated, width=360)
    assert hidden_columns(page) == [] and page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("#families .fell a").press("Enter")
    assert shown(page) == ["item_007"]
    for _ in range(page.locator("#filters [name], #filters a").count() + 1):
        page.keyboard.press("Tab")
    for key in ("Enter", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.locator("dialog[open] img").count() == 1
    page.keyboard.press("Escape")
    page.wait_for_url(re.compile("item=item_007$"))
    assert page.locator("dialog[open]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_counts_lead_to_their_items_by_level_look_status_and_flakiness(visit, work):
    made = [
        {"level": 1 + n % 2, "look": ("scan", "photo")[n // 4], "difficulty": f"level{1 + n % 2}"} for n in range(8)
    ]
    lines = [line(n, difficulty=None, generation=made[n]) for n in range(8)]
    lines[5]["ground_truth"]["width"] = None
    write_lines(work.dataset, lines)
    turns = itertools.cycle([right, wrong])
    special = {1: lambda image: next(turns)(image), 2: lambda _: "", 4: lambda _: '{"width": -104}', 6: lambda _: None}
    page = visit(written(work, report_of(work.dataset, lambda i: special.get(number_of(i), right)(i), repeats=2)))
    expected = {
        "#by-level tr:has-text('level 2') a": [1, 5, 3, 7],
        "#by-look tr:has-text('scan') a": [1, 2, 0, 3],
        "#replies tr:has-text('empty') a": [2],
        "#replies tr:has-text('failed') a": [6],
        "#replies tr:has-text('invented') a": [5],
        "#causes tr:has-text('alpha') td:last-child a": [4],
        "#errors tr:last-child a[href*=error]": [4, 1, 0, 3, 7, 2, 5, 6],
        "#replies tr:has-text('flaky') a": [1],
    }
    for link, numbers in expected.items():
        page.locator(link).first.dispatch_event("click")
        assert shown(page) == [f"item_{number:03}" for number in numbers], link
    page.click(".item summary")
    assert page.inner_text(".item .miss").startswith("✗\xa01\n")
    page.click("text=Repeat 1 passes")
    assert page.locator(".item .miss").count() == 0


def test_an_item_explains_itself(visit, work):
    limit = {"ground_truth": {"width": 1.65}, "tolerances": {"width": [0.35, 0]}, "comparison": "raw_floats"}
    asked = "Find it.\n\nFields:\n- width: the span of the band, in Hz"
    write_lines(work.dataset, [line(0, prompt=asked), line(1), line(2, **limit, derivations=None)])
    replies = [{"width": 7, "cp_low": 50, "cp_high": 151}, {"width": 101, "cp_low": 9, "cp_high": 151}, {"width": 2.0}]
    page = visit(written(work, report_of(work.dataset, lambda image: json.dumps(replies[number_of(image)]))))
    miscalculated, on_the_limit, passing = page.locator(".item").all_inner_texts()
    for words in ("How wide is the band?", "the span of the band", "= cp_high - cp_low", "gives 101", "95 to 105"):
        assert words in miscalculated
    assert "on the limit" in on_the_limit and "on the limit" not in miscalculated
    assert "cannot fail the item" in passing and page.locator(".item").last.locator(".miss").count() == 0


def test_the_page_works_before_its_pictures_arrive(visit, gated):
    start, details, pictures = re.split('(?<=id="details">)|(?<=id="pictures" hidden>)', gated.read_text())
    assert "base64" not in start + details
    gated.write_text("")
    page = visit(gated)
    page.evaluate("start => document.write(start)", start)  # The parser stays open, as it does on a slow line.
    page.click("#families tr:has-text('alpha') .rose a")
    page.click(".item summary")
    assert shown(page) == ["item_000"] and "item is still loading" in page.inner_text(".item")
    page.fill("[name=search]", "how wide")
    page.evaluate("more => document.write(more)", details)
    page.click(".item summary")
    assert "95 to 105" in page.inner_text(".item") and "picture is still loading" in page.inner_text(".item")
    page.evaluate("rest => document.write(rest)", pictures)
    assert page.locator(".item img").evaluate("image => image.decode().then(() => image.naturalWidth)") == 8


def test_the_no_image_probe_shows_no_plot_and_claims_no_misreading(visit, work):
    report = report_of(work.dataset, wrong) | {"probe": "no-image"}
    page = visit(written(work, report))
    assert "base64" not in (work.folder / "run.html").read_text() and "No picture was sent" in page.inner_text(".item")
    for text in (
        page.inner_text("main").lower(),
        markdown.run_summary(run_contents(report)).lower(),
        findings.causes(report),
    ):
        assert "wrong guess" in text and "misread" not in text and "perception" not in text


def test_the_verdict_names_its_test_and_every_family_that_fell_and_how_the_takes_differ(visit, work):
    write_lines(work.dataset, [line(number, type=f"family{number}") for number in range(8)])
    baseline = report_of(work.dataset, right) | {"settings": {"system": "Be brief."}}
    report = report_of(work.dataset, lambda image: wrong(image) if number_of(image) < 5 else right(image))
    report["settings"] = {"system": "Read the axes first."}
    page = visit(written(work, report, baseline))
    for text in (page.inner_text("main"), markdown.run_summary(run_contents(report, baseline))):
        assert "gate: INCOMPLETE" in text and "p = 0.031, and the one-sided test needs 0.025" in text
        assert "5 of 8 families fell" in text and "family4 (1 lost, 0 gained)" in text
    assert "Be brief." in page.inner_text("#settings")
    assert "Read the axes first." in page.inner_text("#settings")
    assert "family2 (1 lost, 0 gained) and 2 more" in "".join(findings.gate(report))


def test_a_large_picture_is_embedded_smaller_and_a_lost_one_is_named(visit, work):
    Image.effect_noise((15, 50_000), 90).save(work.dataset / "images/7.png")
    report, dataset = report_of(work.dataset, every_fourth_wrong), load_dataset(work.dataset)
    (work.dataset / "images/3.png").unlink()
    write_run_page(work.folder / "run.html", run_contents(report), dataset)
    assert (work.folder / "run.html").stat().st_size < (work.dataset / "images/7.png").stat().st_size
    page = visit(work.folder / "run.html")
    assert "The picture is gone" in page.locator(".item").first.inner_text()
    assert page.locator("img").first.evaluate("image => image.decode().then(() => image.naturalHeight)") > 0


def test_hostile_text_stays_text_in_a_run(visit, work, server):
    write_lines(work.dataset, [line(0, id=HOSTILE, type=HOSTILE, difficulty=HOSTILE, question=HOSTILE), line(1)])
    server.respond = lambda seen: HOSTILE + "\ud83d"
    options = [f"--endpoint={server.url}/v1", f"--model=compat:{HOSTILE}", f"--take={HOSTILE}", "--color=no", "-n2"]
    run = work.pytest(*options, f"--junitxml={work.folder / 'junit.xml'}")
    assert run.status == 1 and "\x1b" not in run.output and len(work.replies()) == 2
    page = visit(work.folder / "report.html")
    assert page.locator("script").count() == 3 and page.locator("img").count() == 2
    for place in ("h1", "pre", ".question", "summary b", "#families"):
        assert "<script>" in page.locator(place).first.inner_text() and "\x1b" not in page.inner_text(place)
    page.click("#families tr:has-text('script') td a")
    page.click(".item summary")
    page = visit(work.folder / "report.html", "#" + page.url.partition("#")[2] + "&look=<img src=x>&sort=<img src=x>")
    assert page.locator(".item[open]").count() == page.locator(".item").count() == page.locator("img").count() == 1
    summary = (work.folder / "report.md").read_text()
    assert not any(active in summary for active in ("<", "\x1b", "[", "@", "$\\", "cmd|", "\n# "))


def test_markdown_keeps_ordinary_names_readable():
    assert markdown.escaped("gpt-4.1: bode_phase (-3 +1)") == "gpt-4.1: bode_phase (-3 +1)"
    assert markdown.table(["a"], [["x|_y_"]]).splitlines()[2] == "| x&#124;&#95;y&#95; |"
