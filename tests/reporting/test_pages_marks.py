"""The marks on a plot: where the browser draws them, against the picture's own pixels."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageColor

from plotchain import generate, load_dataset
from plotchain._util.text import sha256
from plotchain.reporting.render.marks import reads_of
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.render.run_page import write_run_page
from plotchain.suites.engine.looks import LOOKS
from plotchain.suites.v1.style import CURVE_COLOURS
from tests.support.browser import HOSTILE
from tests.support.datasets import line, write_lines
from tests.support.reports import report_of

pytestmark = pytest.mark.xdist_group("browser")

SCALE = [[80, 100, 900], [100, 500, 900], [120, 500, 100]]
FAMILY = """
import numpy as np
from plotchain.authoring import Field, Problem, y_at

LOOKS = ({look!r},)

def build(dice, level, sheet):
    ax = sheet.axes((700, 500))
    ax.set(xlim=(0, 200), ylim=(0, 40), xlabel="Temperature (°C)", ylabel="Current (A)")
    x = np.linspace(0, 200, 101)
    curve = sheet.curve(ax, x, dice.uniform("top", 32, 36) - x * x / 2000, "Limit")
    fields = [Field(f"at_{{at}}", f"the current at {{at}} °C", "A", y_at(curve, at, 0.8)) for at in (37, 113, 163)]
    return Problem("Derating", "Read the current.", fields, {{}})
"""
# The point of the screen at which each mark is drawn, as a share of the picture on the screen.
SHARES = """(item) => {
  const picture = item.querySelector("img").getBoundingClientRect();
  return [...item.querySelectorAll(".marks :is(.truth, .answer, .baseline) > .symbol")].map((mark) => {
    const { e, f } = mark.getScreenCTM();
    const kind = mark.parentNode.getAttribute("class"), field = mark.closest(".read").dataset.field;
    return [field, kind, (e - picture.left) / picture.width, (f - picture.top) / picture.height];
  });
}"""


def marks_on(page, item):
    """In pixels of the stored picture, by field and kind."""
    page.evaluate("id => location.hash = new URLSearchParams({item: id})", item.id)
    shown = page.locator(f".item[data-id='{item.id}']")
    shown.locator(".marks").wait_for(state="attached")
    width, height = Image.open(item.image).size
    return {(field, kind): (x * width, y * height) for field, kind, x, y in shown.evaluate(SHARES)}


def page_of(folder, dataset, answer, baseline_answer):
    items = {item.image_sha256: item for item in dataset}

    def report(own):
        return report_of(dataset.root, lambda image: json.dumps(own(items[sha256(image)])))

    write_run_page(folder / "run.html", run_contents(report(answer), report(baseline_answer)), dataset)
    return folder / "run.html"


def has_a_v1_curves_colour(pixels, x, y):
    """v1's wrong answers slide along its guides, which are ink too, but of another colour."""
    return any(np.abs(pixels[int(y), int(x)] - ImageColor.getrgb(colour)).max() < 30 for colour in CURVE_COLOURS)


def stands_out_from_the_paper(pixels, x, y):
    column, row = int(x), int(y)
    paper = np.median(pixels[row - 20 : row + 21, column - 20 : column + 21], axis=(0, 1))
    return np.abs(pixels[row - 1 : row + 2, column - 1 : column + 2] - paper).max() > 60


def check_ink(page, items, is_ink):
    """A right answer is on the ink. The baseline's are wrong, and only the odd one meets a grid line."""
    wrong_on_ink = []
    for item in items:
        marks, pixels = marks_on(page, item), np.asarray(Image.open(item.image).convert("RGB"), dtype=float)
        for name in item.final_fields:
            assert is_ink(pixels, *marks[name, "answer"]), (item.id, name)
            assert math.dist(marks[name, "answer"], marks[name, "truth"]) < 0.2
            wrong_on_ink.append(is_ink(pixels, *marks[name, "baseline"]))
    assert np.mean(wrong_on_ink) < 1 / 3


def exact(item):
    return dict(item.truth)


def too_low(item):
    return {name: truth * 0.83 for name, truth in item.truth.items()}


def test_a_right_answer_is_marked_on_the_curve_in_v1(visit, tmp_path):
    families = ["bode_phase", "pump_curve", "sn_curve"]
    dataset = generate(tmp_path / "plots", suite="v1", family=families, seed=5, per_family=1, jobs=1)
    check_ink(visit(page_of(tmp_path, dataset, exact, too_low)), dataset, has_a_v1_curves_colour)


def test_a_right_answer_is_marked_on_the_curve_in_every_look(visit, tmp_path, monkeypatch):
    for look in LOOKS:
        (tmp_path / f"marked_{look}.py").write_text(FAMILY.format(look=look), encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    dataset = generate(tmp_path / "plots", family=[f"marked_{look}" for look in LOOKS], per_family=1, jobs=1)
    assert {item.generation["look"] for item in dataset} == set(LOOKS)
    check_ink(visit(page_of(tmp_path, dataset, exact, too_low), width=360), dataset, stands_out_from_the_paper)


def test_marks_follow_a_bent_scale_on_a_preview_and_can_be_hidden(visit, work):
    own = {"ground_truth": {"width": 100}, "tolerances": {"width": [5, 0]}, "derivations": None}
    write_lines(work.dataset, [line(0, **own, reads={"width": {"scale": SCALE, "place": [30, 40]}})])
    Image.effect_noise((2000, 1000), 90).save(work.dataset / "images/0.png")
    dataset = load_dataset(work.dataset)
    page = visit(page_of(work.folder, dataset, lambda _: {"width": 110}, lambda _: {"width": -3}))
    marks = marks_on(page, dataset[0])
    assert page.locator("img").evaluate("image => image.naturalWidth") < 2000
    for kind, expected in {"truth": (500, 900), "answer": (500, 500), "baseline": (100, 900)}.items():
        assert marks["width", kind] == pytest.approx(expected, abs=1)
    assert page.get_attribute(".marks .allowed path", "d") == "M400,900L500,900L500,700"
    key = ["Truth", "Allowed", "This run", "Baseline", "Read here", "Off the scale"]
    assert page.locator(".key span").all_inner_texts() == key and "off the scale" in page.inner_text(".fields")
    page.uncheck("[name=marks]")
    page.reload()
    page.locator(".marks").wait_for(state="attached")
    assert page.locator(".marks").is_hidden() and not page.is_checked("[name=marks]")


def test_what_is_malformed_in_a_read_is_ignored(work):
    item = load_dataset(work.dataset)[0]
    points = [[1], [1, "2"], [1, None], [True, 2], [1, math.nan], [math.inf, 1], [10**400, 1], [1e300, 1], [[1], 2]]
    scales = [[], [SCALE[0]], [SCALE[0], SCALE[0]], [1, 2, 3], *([SCALE[0], [5, *point]] for point in points)]
    for junk in (None, 3, HOSTILE, {"a": 1}, *points, *scales):
        assert reads_of(replace(item, reads={"width": junk, HOSTILE: {"place": [1, 2]}})) == {}
        assert reads_of(replace(item, reads={"width": {"place": junk, "scale": junk}})) == {}
        (read,) = reads_of(replace(item, reads={"width": {"place": junk, "scale": SCALE[::-1]}})).values()
        assert (read.place, read.scale) == (None, SCALE)


def test_an_angle_beyond_one_end_of_a_polar_scale_comes_in_at_the_other(visit, tmp_path):
    dataset = load_dataset(suite="v2")
    item = dataset["antenna_pattern_L2_003"]
    lowest = item.reads["null_deg"]["scale"][0][0]
    assert lowest > -120
    report = report_of(dataset.root, lambda image: '{"null_deg": -120}', family="antenna_pattern")
    write_run_page(tmp_path / "run.html", run_contents(report), dataset)
    page = visit(tmp_path / "run.html")
    values, xs, ys = np.transpose(item.reads["null_deg"]["scale"])
    expected = np.interp(240, values, xs), np.interp(240, values, ys)
    assert marks_on(page, item)["null_deg", "answer"] == pytest.approx(expected, abs=1)
    assert "off the scale" not in page.inner_text(".item[open] .fields")


@pytest.mark.parametrize("width", [1280, 390])
def test_numbers_in_a_pile_stay_apart_and_each_is_nearest_to_its_own_circle(visit, work, width):
    truths = {f"at_{number}": 50 + 2 * number for number in range(5)}
    bar = {"scale": [[0, 500, 380], [100, 500, 20]]}
    own = {"ground_truth": truths, "tolerances": {name: [1, 0] for name in truths}, "derivations": None}
    write_lines(work.dataset, [line(0, **own, reads=dict.fromkeys(truths, bar))])
    Image.new("L", (600, 400), "white").save(work.dataset / "images/0.png")
    page = visit(page_of(work.folder, load_dataset(work.dataset), exact, exact), width=width)
    page.locator(".marks").wait_for(state="attached")
    places = "marks => marks.map((mark) => [mark.getScreenCTM().e, mark.getScreenCTM().f])"
    labels, circles = (page.locator(f".marks .{kind}").evaluate_all(places) for kind in ("label", "truth"))
    for position, label in enumerate(labels):
        assert np.argmin([math.dist(label, circle) for circle in circles]) == position
        assert min(math.dist(label, other) for other in labels if other is not label) > 11

    page.press(".picture", "Enter")
    page.press("dialog [aria-label='Show only at_3']", "Enter")
    opacities = page.locator("dialog .read").evaluate_all("all => all.map((read) => getComputedStyle(read).opacity)")
    assert opacities == ["0.1", "0.1", "0.1", "1", "0.1"]
