"""A zoom shows a part of the picture that the model saw, and nothing else."""

import io

import pytest
from PIL import ExifTags, Image

from plotchain.running.tools.arguments import BadCall
from plotchain.running.tools.zoom import zoom
from tests.support.datasets import line, write_lines
from tests.support.pdfs import pdf
from tests.support.standin import error
from tests.tools.conftest import CORNER, LEFT_HALF, TURN_USD, reply_in, taking_turns

RED = (254, 0, 0)  # A JPEG holds this one exactly.
WHITE = (255, 255, 255)
BLACK = (0, 0, 0)
IN_THE_CORNER = {"left": 0.6, "top": 0.6, "right": 0.9, "bottom": 0.9}


def opened(image):
    return Image.open(io.BytesIO(image)).convert("RGB")


def colours(image):
    return {colour for _, colour in opened(image).getcolors()}


@pytest.fixture
def plot(work, vendor):
    """Makes the first item's picture white, with a red quarter at the bottom right. The model zooms into that."""

    def save(size=(400, 200), **options):
        picture = Image.new("RGB", size, WHITE)
        picture.paste(RED, (size[0] // 2, size[1] // 2, *size))
        for path in (work.dataset / "images").iterdir():
            picture.save(path, **options)

    vendor.model = lambda dialogue: "{}" if dialogue.exchanges else [("zoom", IN_THE_CORNER)]
    return save


def test_the_part_is_enlarged_in_its_own_proportions(ask, vendor, plot):
    plot((200, 100))
    ask()
    [part] = vendor.dialogues[1].results
    assert colours(part) == {RED}
    assert opened(part).size == pytest.approx((141, 71), abs=1)


def test_the_box_is_of_the_upright_picture(ask, vendor, plot):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    plot(exif=exif)
    ask()
    [part] = vendor.dialogues[1].results
    assert colours(part) == {WHITE}
    assert opened(part).height > opened(part).width


def test_a_page_of_a_pdf_is_rendered_anew(ask, vendor, work):
    """The gap between the square and its hairline is a quarter of a pixel in the picture that was sent."""
    (work.dataset / "sheet.pdf").write_bytes(pdf())
    write_lines(work.dataset, [line(image_path="sheet.pdf", dpi=36, crop=[0, 0, 0.5, 0.5])])
    box = {"left": 44 / 144, "top": 38 / 72, "right": 48 / 144, "bottom": 42 / 72}
    vendor.model = lambda dialogue: "{}" if dialogue.exchanges else [("zoom", box)]
    ask()
    part = opened(vendor.dialogues[1].results[0])
    assert [part.getpixel((across, 50)) for across in (25, 56, 65)] == [BLACK, WHITE, BLACK]


def test_the_edges_of_a_part_are_not_rounded_to_pixels(ask, vendor, plot):
    plot((20, 20))
    box = {"left": 0.43, "top": 0.7, "right": 0.63, "bottom": 0.9}
    vendor.model = lambda dialogue: "{}" if dialogue.exchanges else [("zoom", box)]
    ask()
    part = opened(vendor.dialogues[1].results[0])
    first_red = next(across for across in range(part.width) if part.getpixel((across, 50))[1] < 128)
    assert first_red == pytest.approx(35, abs=1)


def test_nothing_that_a_preprocess_removed_comes_back(ask, vendor, plot):
    def own_colours(image: bytes) -> str:
        return str(colours(image))

    plot()
    vendor.model = lambda dialogue: "{}" if dialogue.exchanges else [("zoom", IN_THE_CORNER), ("own_colours", {})]
    ask(preprocess="tests.support.datasets:blacken", tools=["zoom", own_colours])
    part, seen_by_own_tool = vendor.dialogues[1].results
    assert colours(part) == {BLACK}
    assert seen_by_own_tool == "{(0, 0, 0)}"


def test_the_probe_without_a_picture_gets_none_by_zooming(ask, vendor, plot):
    ask(probe="no-image")
    assert vendor.dialogues[1].results == ["Error: There is no picture to zoom into."]


def test_a_picture_that_had_to_be_shrunk_stays_so_and_limits_the_zooms(ask, vendor, plot, monkeypatch):
    def small_pictures_only(dialogue):
        if any(max(opened(image).size) > 600 for image in (dialogue.plot, *dialogue.results)):
            return error(400, "image exceeds the maximum of 600 pixels")
        return "{}" if dialogue.exchanges else [("zoom", IN_THE_CORNER)]

    monkeypatch.setattr("plotchain.running.tools.zoom._PIXELS", 800_000)
    plot((900, 450))
    vendor.model = small_pictures_only
    ask(max_cost=1.5 * TURN_USD)
    assert reply_in(ask())["picture_shrunk_to"] == [600, 300]
    assert len(vendor.dialogues) == 3
    assert colours(vendor.dialogues[2].results[0]) == {RED}


@pytest.mark.parametrize(("width", "pictures"), [(400, 99), (2001, 19)])
def test_a_conversation_stays_within_the_number_of_pictures(ask, vendor, plot, width, pictures):
    plot((width, 300))
    vendor.model = lambda dialogue: "{}" if dialogue.exchanges else [("zoom", CORNER)] * 101
    ask("claude-opus-5-5")
    assert vendor.rejections == []
    assert len(vendor.dialogues[1].exchanges[0].errors) == 101 - pictures


def test_a_conversation_stays_within_the_size_of_a_request(ask, vendor, monkeypatch):
    monkeypatch.setattr("plotchain.running.tools.pictures._MOST_BYTES", 100)
    vendor.model = taking_turns([("zoom", LEFT_HALF)])
    assert "no room" in reply_in(ask())["trace"][0]["error"]


def test_a_large_picture_from_a_tool_is_converted_and_scaled_to_fit(ask, vendor):
    def poster(image: bytes) -> bytes:
        file = io.BytesIO()
        Image.new("L", (3000, 300)).save(file, "BMP")
        return file.getvalue()

    vendor.model = taking_turns([("poster", {})])
    assert reply_in(ask(tools=[poster]))["trace"][0]["result"] == "a picture of 2000x200"


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"right": 640}, "right is 640, but must be a fraction"),
        ({"top": None}, "top must be a number"),
        ({"left": float("nan")}, "left must be a number"),
        ({"left": 1}, "left must be less than right"),
        ({"top": 1, "bottom": 0.5}, "top must be less than bottom"),
        ({"right": 0.5001}, "less than a pixel"),
        ({"bottom": 0.505}, "Make it taller"),
    ],
)
def test_a_bad_box_says_how_to_mend_it(change, said):
    with pytest.raises(BadCall, match=said):
        zoom(CORNER | change, (1000, 800), lambda box, side: b"", side_limit=2000)
