"""Finding one's way on a page: counts that open what they count, an address for every view, and narrow windows."""

import itertools
import re

import pytest
from PIL import Image

from plotchain import judge, load_dataset
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.render.run_page import write_run_page
from tests.support.browser import shown
from tests.support.datasets import line, number_of, right, write_lines, wrong
from tests.support.reports import report_of

pytestmark = pytest.mark.xdist_group("browser")

ITEMS = 12
ON_SCREEN = """(id) => {
  const box = document.querySelector(`[data-id=${id}] img`)?.getBoundingClientRect();
  return box?.height > 100 && box.top >= 0 && box.bottom <= innerHeight;
}"""


@pytest.fixture(scope="module")
def run_page(tmp_path_factory):
    """Two repeats. Items 0 to 5 are wrong, 6 is empty, and 7 is first wrong and then unparsable."""
    folder = tmp_path_factory.mktemp("run")
    write_lines(folder, [line(number) for number in range(ITEMS)])
    for number in range(ITEMS):
        Image.new("L", (number + 8, 500)).save(folder / f"images/{number}.png")
    turns = itertools.cycle([wrong, lambda image: "I see a plot."])
    special = {6: lambda image: "", 7: lambda image: next(turns)(image)} | dict.fromkeys(range(6), wrong)
    report = report_of(folder, lambda image: special.get(number_of(image), right)(image), repeats=2)
    baseline = report_of(folder, lambda image: wrong(image) if number_of(image) == 11 else right(image))
    report["gate"] = judge(report, baseline)
    write_run_page(folder / "run.html", run_contents(report, baseline), load_dataset(folder))
    return folder / "run.html"


def wait_until_on_screen(page, item):
    page.wait_for_function(ON_SCREEN, arg=item, timeout=10_000)


def test_every_count_of_fields_or_replies_opens_a_list_that_has_as_many(visit, run_page):
    page = visit(run_page)
    found = page.locator("#causes td a, #replies td a").evaluate_all(
        "links => links.map((link) => (link.click(), [link.textContent, document.getElementById('shown').value]))"
    )
    assert ["13", "13 fields in 7 items, of 12"] in found
    for count, tally in found:
        assert tally.startswith(f"{count} ")


def test_a_net_change_opens_what_was_lost_and_what_was_gained(visit, run_page):
    page = visit(run_page)
    page.click("#families tr:last-child .fell a")
    assert page.inner_text("#shown") == "8 lost and 1 gained in 9 items, of 12"


def test_no_reply_points_to_the_replies_that_were_empty(visit, run_page):
    page = visit(run_page, "#outcome=no+reply")
    page.click("#reasons a:text('2 replies are empty')")
    assert shown(page) == ["item_006"]


def test_an_item_opens_on_the_repeat_that_was_counted_and_the_address_keeps_another(visit, run_page):
    page = visit(run_page)
    page.click("#replies tr:has-text('unparsable') a")
    page.click(".item summary")
    assert page.locator(".item pre").first.inner_text() == "I see a plot."
    page.click("text=Repeat 1 fails")
    page.reload()
    assert page.inner_text(".repeats [aria-pressed=true]") == "Repeat 1 fails"


@pytest.mark.parametrize(
    ("view", "reason"),
    [
        ("item=gone", "no item called “gone”"),
        ("family=beta&item=item_000", "The filters hide the item item_000"),
        ("run=gone", "no run called “gone”"),
        ("family=alpha&status=unparsable", "No item fits"),
    ],
)
def test_the_list_says_why_it_lacks_what_the_address_asks_for(visit, run_page, view, reason):
    assert reason in visit(run_page, f"#{view}").inner_text("#reasons")


def test_the_address_follows_the_item_that_is_being_read(visit, run_page):
    page = visit(run_page)
    page.locator(".item[data-id=item_001] img").evaluate("image => image.decode().then(() => image.scrollIntoView())")
    page.wait_for_url(re.compile("item_001"))
    page = visit(run_page, "#" + page.url.partition("#")[2])
    wait_until_on_screen(page, "item_001")
    page.click("[data-id=item_001] .own-link")
    assert page.url.endswith("#item=item_001")


def test_an_item_that_was_opened_is_on_screen_after_a_reload(visit, run_page):
    page = visit(run_page)
    page.locator(".item > summary").nth(3).click()
    page.reload()
    wait_until_on_screen(page, "item_003")
    assert page.locator(".item[open]").count() == 4


@pytest.mark.parametrize("width", [1280, 390])
def test_a_link_to_the_last_item_shows_its_whole_plot(visit, run_page, width):
    wait_until_on_screen(visit(run_page, "#item=item_010", width), "item_010")


def test_going_to_the_items_keeps_the_filters(visit, run_page):
    page = visit(run_page, "#family=beta")
    page.click("text=Go to the items")
    assert page.inner_text("#shown") == "6 of 12"
    assert page.locator("#items").bounding_box()["y"] == pytest.approx(0, abs=1)


def test_back_undoes_all_arrow_keys_in_a_filter_at_once(visit, run_page):
    page = visit(run_page, "#family=beta")
    for _ in range(3):
        page.press("[name=outcome]", "ArrowDown")
    assert page.input_value("[name=outcome]") == "no reply"
    page.go_back()
    assert page.url.endswith("#family=beta")


def test_back_closes_an_enlarged_plot_and_keeps_the_list(visit, run_page):
    page = visit(run_page, "#family=beta&item=item_003", width=390)
    page.click(".picture")
    assert page.locator("dialog[open]").count() == 1
    page.go_back()
    page.locator("dialog").wait_for(state="hidden")
    assert page.inner_text("#shown") == "6 of 12"
    wait_until_on_screen(page, "item_003")


def test_back_returns_the_focus_to_the_count(visit, run_page):
    page = visit(run_page, width=390)
    count = page.locator("#causes td a").first
    count.focus()
    place = count.bounding_box()["y"]
    page.keyboard.press("Enter")
    page.go_back()
    page.wait_for_selector("#causes a:focus")
    assert count.bounding_box()["y"] == pytest.approx(place, abs=1)


def test_a_narrow_table_says_that_it_goes_on_and_shows_no_half_number(visit, run_page):
    page = visit(run_page, width=390)
    page.locator("section:has(#families) .more").wait_for()
    pinned = page.locator("#families thead th").nth(1).bounding_box()
    edge = pinned["x"] + pinned["width"]
    page.locator("#families").evaluate("table => table.parentNode.scrollLeft = 25")
    cut = page.locator("#families tbody td.covered a").first
    assert cut.evaluate("link => getComputedStyle(link).color") == "rgba(0, 0, 0, 0)"
    for link in reversed(page.locator("#families tbody tr:first-child td + td a").all()):
        link.focus()
        assert edge <= link.bounding_box()["x"] < 390
    assert visit(run_page).locator("section:has(#families) .more").is_hidden()
