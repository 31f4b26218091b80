"""Pages of PDFs, crops, and details."""

import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from PIL import Image, ImageOps

import plotchain
from plotchain import PlotChainError
from plotchain.dataset import pdf_pages
from plotchain.reporting.render.terminal import failure_table
from tests.support.datasets import line, write_lines
from tests.support.pdfs import pdf
from tests.support.reports import report_of


def load(folder, content=None, **keys):
    (folder / "sheet.pdf").write_bytes(content or pdf(pages=3))
    return plotchain.load_dataset(write_lines(folder, [line(**{"image_path": "sheet.pdf"} | keys)]))


def opened(image):
    return Image.open(io.BytesIO(image)).convert("L")


def ink(image):
    return ImageOps.invert(opened(image)).point(lambda level: 255 * (level > 200)).getbbox()


def test_a_page_is_rendered_at_its_dpi_and_cropped(tmp_path):
    whole = load(tmp_path, page=2, dpi=72)[0].read_image()
    assert opened(whole).size == (288, 144)
    assert ink(whole) == (36, 36, 57, 56)  # the square and its hairline
    part = load(tmp_path, page=2, dpi=72, crop=[0.0625, 0.125, 0.5, 0.5])[0].read_image()
    assert opened(part).size == (126, 54)
    assert ink(part) == (18, 18, 39, 38)


def test_a_miss_names_its_page(tmp_path):
    dataset = load(tmp_path, page=2)
    report = report_of(dataset.root, lambda image: "I cannot tell.")
    assert failure_table(dataset[0], report["items"][0]).endswith("sheet.pdf, page 2")


def test_a_turned_page_is_cropped_as_a_viewer_shows_it(tmp_path):
    part = load(tmp_path, pdf(rotate=90), dpi=72, crop=[0.5, 0, 1, 0.5])[0].read_image()
    assert ink(part) == (26, 36, 36, 47)


def test_without_a_dpi_a_small_figure_is_as_legible_as_a_page(tmp_path):
    assert opened(load(tmp_path, page=1)[0].read_image()).size == (1500, 750)
    assert opened(load(tmp_path, page=1, crop=[0, 0, 0.25, 0.5])[0].read_image()).size == (1500, 1500)


def test_the_digest_follows_the_file_page_crop_and_dpi(tmp_path):
    views = [{"page": 1}, {"page": 2}, {"page": 1, "dpi": 90}, {"page": 1, "crop": [0, 0, 1, 0.5]}]
    digests = {load(tmp_path, **keys)[0].digest for keys in views} | {load(tmp_path, pdf(), page=1)[0].digest}
    assert len(digests) == 5
    assert load(tmp_path, page="1", crop=[0, 0, 1, 1])[0].digest in digests


def test_another_renderer_finds_the_paid_replies_and_no_picture_is_left_behind(tmp_path, monkeypatch):
    folder = tmp_path / "dataset"
    folder.mkdir()
    load(folder, page=1, dpi=50)
    files = set(folder.rglob("*"))
    places = {"dataset": folder, "cassettes": tmp_path / "cassettes", "take": "one"}

    def read(image, prompt):
        return f'{{"width": {opened(image).width / 2}}}'

    assert plotchain.evaluate(read, **places)["items"][0]["passed"]
    monkeypatch.setattr(pdf_pages, "_png", lambda *_: (folder / "images/0.png").read_bytes())
    plotchain.dataset.item._picture.cache_clear()
    assert plotchain.evaluate(read, **places)["sources"]["replayed"] == 1
    assert set(folder.rglob("*")) == files


def test_a_detail_of_a_pdf_shows_what_the_picture_was_too_coarse_for(tmp_path):
    item = load(tmp_path, page=1, dpi=36, crop=[0, 0, 0.5, 0.5])[0]
    detail = opened(item.read_detail((44 / 144, 38 / 72, 48 / 144, 42 / 72), longest_side=200))
    assert detail.size == (200, 200)
    square, gap, hairline = (detail.getpixel((across, 100)) for across in (50, 112, 131))
    assert square == hairline == 0
    assert gap == 255


def test_details_can_be_rendered_from_many_threads(tmp_path):
    item = load(tmp_path, page=3)[0]
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(lambda _: item.read_detail((0, 0, 0.5, 0.5), 64), range(64)))) == 1


def test_a_picture_is_cropped_upright_and_its_detail_enlarged(tmp_path):
    sideways = Image.new("L", (40, 80), "white")
    sideways.paste(0, (0, 60, 20, 80))
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways.save(tmp_path / "photo.png", exif=exif)
    item = load(tmp_path, image_path="photo.png", crop=[0, 0, 0.5, 1], page="own")[0]
    assert opened(item.read_image()).size == (40, 40)
    assert ink(item.read_image()) == (0, 0, 20, 20)
    assert opened(item.read_detail((0, 0, 0.5, 0.25), 100)).getcolors() == [(100 * 50, 0)]
    with pytest.raises(ValueError, match="left less than right"):
        item.read_detail((0.5, 0, 0.5, 1))


@pytest.mark.parametrize(
    ("content", "keys", "problem"),
    [
        (pdf(3), {}, "has 3 pages; say which"),
        (pdf(3), {"page": 4}, "has no page 4; it has 3 pages"),
        (pdf(3), {"page": 0}, "the page must be a whole number, counting from 1"),
        (pdf(encrypted=True), {}, "is encrypted"),
        (pdf()[:60], {}, "damaged or cut off"),
        (pdf().replace(b"re f", b"?? ?"), {}, "shows nothing on page 1, which is blank or damaged"),
        (pdf(), {"crop": [0, 0.5, 1, 1]}, "shows only a blank part of page 1"),
        (pdf().replace(b"/Count 1 ", b"/Count 20001 "), {"page": 1}, "over the limit of 20,000 pages"),
        (pdf(), {"dpi": 4000}, "over the limit of 64,000,000"),
        (pdf(), {"dpi": 1e9}, "the dpi must be a number from 20 to 4,800"),
        (pdf(), {"crop": [10, 10, 200, 100]}, "as fractions from 0 to 1"),
        (pdf(), {"crop": [0, 0.9, 1, 0.1]}, "top less than bottom"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_view_gets_one_message(tmp_path, content, keys, problem):
    with pytest.raises(PlotChainError, match=r"^\S+plotchain\.jsonl:1: .*$") as refusal:
        load(tmp_path, content, **keys)
    assert problem in str(refusal.value)
