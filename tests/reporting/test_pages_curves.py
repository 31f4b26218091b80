"""Curves and zooms on a page, and the audit's page of truths."""

import io
import json

import numpy as np
import pytest
from PIL import Image, ImageDraw

from plotchain import Response, load_dataset
from plotchain.cli import main
from plotchain.dataset.curves.axes import Axis
from plotchain.reporting.baseline_file import write_baseline
from plotchain.reporting.render.curve_marks import ticks
from plotchain.reporting.render.run_contents import run_contents
from plotchain.reporting.render.run_page import write_run_page
from plotchain.reporting.render.truth_page import write_truth_page
from plotchain.reporting.storage import load_report
from tests.support.browser import HOSTILE
from tests.support.curves import capacitance, curve_line
from tests.support.datasets import line, right, write_lines
from tests.support.reports import report_of

pytestmark = pytest.mark.xdist_group("browser")

SIZE = (600, 400)
FRAME = {"origin": [0.1, 0.9], "x_end": [0.9, 0.9], "y_end": [0.1, 0.1]}
TRUTH = capacitance(0)
SPIKE = 30
# Points along a drawn path, as shares of the picture or the chart under it.
ALONG = """(path) => {
  const under = path.closest(".picture, .chart").firstChild.getBoundingClientRect();
  return [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const { x, y } = path.getPointAtLength(share * path.getTotalLength()).matrixTransform(path.getScreenCTM());
    return [(x - under.left) / under.width, (y - under.top) / under.height];
  });
}"""


def pixel_of(x, y):
    return SIZE[0] * (0.1 + 0.8 * (np.log10(x) + 1) / 3), SIZE[1] * (0.9 - 0.8 * y / 1000)


def write_plot(folder, **frame):
    entry = curve_line()
    entry["curves"]["ciss"] |= frame
    entry["curves"]["crss"] |= frame
    write_lines(folder, [entry])
    picture = Image.new("L", SIZE, "white")
    ImageDraw.Draw(picture).line([pixel_of(*point) for point in TRUTH], fill="black", width=3)
    picture.save(folder / "images/0.png")


def with_a_spike(image):
    points = [[x, y + 200 * (position == SPIKE)] for position, (x, y) in enumerate(TRUTH)]
    return json.dumps({"ciss": points, "crss": None, "peak": 600})


def page_of(work, report, baseline=None):
    write_run_page(work.folder / "run.html", run_contents(report, baseline), load_dataset(work.dataset))
    return work.folder / "run.html"


def along(page, kind):
    return np.array(page.locator(f".marks {kind} path").first.evaluate(ALONG))


def assert_truth_is_on_the_ink(page, work):
    picture = Image.open(work.dataset / "images/0.png")
    for kind in (".true-line", ".band"):
        for x, y in along(page, kind)[1:-1] * SIZE:
            assert picture.getpixel((x, y)) == 0


@pytest.mark.parametrize("width", [1280, 390])
def test_truth_answer_and_largest_miss_lie_on_a_calibrated_picture(visit, work, width):
    write_plot(work.dataset, frame=FRAME)
    page = visit(page_of(work, report_of(work.dataset, with_a_spike)), width=width)
    assert_truth_is_on_the_ink(page, work)
    x, y = TRUTH[SPIKE]
    assert along(page, ".answer-miss")[-1] * SIZE == pytest.approx(pixel_of(x, y + 200), abs=1)
    # A solid line would look like more of the answer.
    assert page.locator(".answer-miss path").last.evaluate("path => getComputedStyle(path).strokeDasharray") != "none"
    assert along(page, ".answer-line")[0] * SIZE == pytest.approx(pixel_of(*TRUTH[0]), abs=1)
    assert page.locator(".chart").count() == 0
    assert "% of the axes" in page.inner_text(".fields .miss")
    assert "The largest distance is" in page.inner_text(".why")


def test_without_a_calibration_the_curves_stand_beside_the_picture(visit, work):
    write_plot(work.dataset)
    report = report_of(work.dataset, with_a_spike)
    write_baseline(report, work.folder / "baseline.json")
    page = visit(page_of(work, report, load_report(work.folder / "baseline.json")))
    assert page.locator(".picture .marks").count() == 0
    assert page.locator(".chart").bounding_box()["x"] > page.locator(".picture").bounding_box()["x"]
    first_tick = page.locator(".axes text").first
    assert first_tick.text_content() == "0.1"
    assert along(page, ".true-line")[0][0] * 640 == pytest.approx(float(first_tick.get_attribute("x")), abs=1)
    assert "a curve" in page.inner_text(".fields")


def test_the_audit_shows_the_truths_on_their_pictures(visit, work):
    write_plot(work.dataset, frame=FRAME)
    write_truth_page(work.folder / "audit.html", load_dataset(work.dataset), [])
    page = visit(work.folder / "audit.html")
    assert_truth_is_on_the_ink(page, work)
    assert page.locator(".fields thead th").all_inner_texts() == ["Field", "Truth, allowed"]
    assert "580 to 620" in page.inner_text(".fields")


def test_the_audit_tells_the_pages_of_a_pdf_apart_and_writes_its_page(visit, work, monkeypatch, capsys):
    write_lines(work.dataset, [line(number, image_path="plots.pdf", page=number + 1) for number in range(2)])
    first, second = (Image.new("L", (80, 60), shade) for shade in (0, 128))
    first.save(work.dataset / "plots.pdf", save_all=True, append_images=[second])
    monkeypatch.chdir(work.folder)
    main(["audit", "dataset"])
    printed = capsys.readouterr().out
    assert "2 distinct pictures" in printed
    assert "audit-dataset.html" in printed
    pictures = visit(work.folder / "reports/audit-dataset.html").locator(".item img")
    assert len(set(pictures.evaluate_all("all => all.map((image) => image.src)"))) == 2


def test_a_page_shows_the_crop_that_the_model_saw(visit, work):
    write_lines(work.dataset, [line(0, crop=[0, 0, 0.5, 1])])
    Image.new("L", SIZE).save(work.dataset / "images/0.png")
    page = visit(page_of(work, report_of(work.dataset, lambda image: "{}")))
    seen = Image.open(io.BytesIO(load_dataset(work.dataset)[0].read_image()))
    assert page.locator(".item img").evaluate("image => image.decode().then(() => image.naturalWidth)") == seen.width


def test_zooms_are_boxes_in_order_and_other_steps_are_text(visit, work, evaluate):
    write_lines(work.dataset, [line(0)])
    Image.new("L", SIZE, "white").save(work.dataset / "images/0.png")
    trace = [
        {"tool": "zoom", "arguments": {"left": 0.5, "top": 0.25, "right": 1, "bottom": 0.75}},
        {"tool": HOSTILE, "arguments": {"a": HOSTILE}, "error": HOSTILE},
        {"tool": "zoom", "box": [0, 0, 0.2, 0.1]},
    ]
    report = evaluate(lambda image, prompt: Response(right(image), trace=trace))
    page = visit(page_of(work, report))
    assert along(page, ".zoom")[[0, 2]] == pytest.approx(np.array([[0.5, 0.25], [1, 0.75]]), abs=0.002)
    assert page.locator(".marks .zoom text").all_text_contents() == ["step 1", "step 3"]
    first, second, _ = page.locator(".steps li").all_inner_texts()
    assert first == "zoom 50% to 100% across, 25% to 75% down"
    assert "Error: =cmd|</pre></script>" in second

    report["settings"] = {"preprocess": "own:crop"}
    page = visit(page_of(work, report))
    assert page.locator(".steps li").count() == 3
    assert page.locator(".marks").count() == 0, "the boxes are parts of another picture"


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis(0, 1), [0, 0.2, 0.4, 0.6, 0.8, 1]),
        (Axis(30, -10), [-10, 0, 10, 20, 30]),
        (Axis(-0.5, -2000, log=True), [-1, -10, -100, -1000]),
        (Axis(5, 200, log=True), [5, 10, 20, 50, 100, 200]),
        (Axis(2, 8, log=True), [2, 3, 4, 5, 6, 7, 8]),
    ],
)
def test_a_chart_has_round_ticks(axis, expected):
    assert ticks(axis) == pytest.approx(expected)
