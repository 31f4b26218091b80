import io
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageOps

from plotchain.dataset.loading import load_dataset
from plotchain.dataset.prompt import build_prompt, with_given_reads
from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.v1 import reference
from plotchain.suites.v1.families import FAMILIES
from plotchain.suites.v1.item import V1Item


@pytest.fixture(scope="module")
def frozen():
    return load_dataset()


def opened(image):
    return Image.open(io.BytesIO(image)).convert("RGB")


def saved(picture, kind="PNG", **options):
    stream = io.BytesIO()
    picture.save(stream, kind, compress_level=1, **options)
    return stream.getvalue()


def on_glass(picture):
    """Black ink on a transparent sheet."""
    return Image.merge("LA", (Image.new("L", picture.size), ImageOps.invert(picture.convert("L"))))


def misread(image, line):
    answers = json.loads(reference.answer(image, line["prompt"]))
    return {
        name: (answers[name], truth)
        for name, truth in line["ground_truth"].items()
        if answers[name] is None or not Tolerance(*line["tolerances"]["strict"][name]).accepts(answers[name], truth)
    }


ENCODINGS = {
    "jpeg": lambda picture: saved(picture, "JPEG", quality=80),
    "webp": lambda picture: saved(picture, "WEBP", quality=80, method=0),
    "grey": lambda picture: saved(picture.convert("L")),
    "dithered": lambda picture: saved(picture.convert("P")),
    "transparent": lambda picture: saved(on_glass(picture)),
    "16-bit": lambda picture: saved(Image.fromarray(np.asarray(picture.convert("L")).astype(np.uint16) * 257)),
}


@pytest.mark.parametrize("place", range(len(FAMILIES)), ids=FAMILIES)
def test_it_reads_another_seed_padded_and_encoded_again(place):
    for index in range(2):
        item = V1Item(77, FAMILIES[place], index)
        colour = ("white", "black", "grey", "red", "gainsboro")[(place + index) % 5]
        padded = ImageOps.expand(opened(item.picture()), (place % 7, 9 * index, 5, place % 4), colour)
        encoding = list(ENCODINGS)[(2 * place + index) % len(ENCODINGS)]
        assert misread(ENCODINGS[encoding](padded), item.line()) == {}, (encoding, colour)


def test_its_answer_follows_the_tick_labels(frozen):
    """One plot's curve between another's axes: the answer is what those axes make of it."""
    curve, axes = frozen["torque_speed_000"], frozen["torque_speed_001"]
    picture, inside = opened(axes.read_image()), (119, 63, 921, 557)
    picture.paste(opened(curve.read_image()).crop(inside), inside)
    expected = curve.truth["stall_torque_nm"] / curve.params["y_limits"][1] * axes.params["y_limits"][1]
    assert json.loads(reference.answer(saved(picture), curve.prompt))["stall_torque_nm"] == pytest.approx(
        expected, 0.01
    )


@pytest.mark.parametrize("erased", [(0, 570, 960, 640), (0, 0, 105, 640), (119, 63, 921, 557)])
def test_without_labels_or_data_it_gives_nulls(frozen, erased):
    for item in frozen.items[::30]:
        picture = opened(item.read_image())
        ImageDraw.Draw(picture).rectangle(erased, "white")
        assert json.loads(reference.answer(saved(picture), item.prompt)) == dict.fromkeys(item.fields), item.id


def test_what_is_no_plot_gives_nulls(frozen):
    item = frozen[0]
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (300, 400), dtype=np.uint8))
    pictures = [Image.new("L", size, shade) for size in ((1, 1), (400, 300)) for shade in (0, 255)]
    for image in (b"", b"text", item.read_image()[:900], *map(saved, (noise, *pictures))):
        assert json.loads(reference.answer(image, item.prompt)) == dict.fromkeys(item.fields)


@pytest.mark.filterwarnings("error")
def test_the_wrong_plot_for_a_question_raises_nothing(frozen):
    firsts = frozen.items[::30]
    for place, question in enumerate(firsts):
        for shift in (1, 4, 9):
            assert (
                tuple(json.loads(reference.answer(firsts[place - shift].read_image(), question.prompt)))
                == question.fields
            )


def test_only_the_asked_fields_of_a_prompt_matter(frozen):
    item = frozen[0]
    image = item.read_image()
    longer = with_given_reads(item.prompt, {"cp_f1_3db_hz": 1})
    assert reference.answer(image, longer) == reference.answer(image, item.prompt)
    assert reference.answer(image, build_prompt("How wet?", {"rainfall_mm": ""})) == '{"rainfall_mm": null}'
    assert reference.answer(image, "Describe this.") == "{}"


def test_threads_get_the_same_answers(frozen):
    def ask(item):
        return reference.answer(item.read_image(), item.prompt)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, frozen.items[::45])) == list(map(ask, frozen.items[::45]))


def test_it_loads_nothing_that_makes_the_plots(frozen):
    script = (
        "import sys, plotchain.suites.v1.reference;"
        "print(plotchain.suites.v1.reference.answer(open(sys.argv[1], 'rb').read(), sys.argv[2]), *sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, frozen[0].image, frozen[0].prompt], text=True)
    assert "null" not in output.partition("}")[0]
    assert not {
        "plotchain.suites.v1.families",
        "plotchain.suites.v1.drawing",
        "plotchain.dataset.loading",
        "matplotlib",
    } & set(output.split())
