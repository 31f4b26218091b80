import io
import random
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image, ImageChops, ImageOps

from plotchain import PlotChainError, load_dataset
from plotchain.dataset import image_pixels
from plotchain.dataset.appearance import as_seen, preview, what_changes
from plotchain.dataset.image_headers import read_header
from plotchain.dataset.images import media_type
from plotchain.dataset.manifest import checksum_problems, write_manifest
from tests.support.datasets import write_dataset


def saved(picture, kind="PNG", **options):
    content = io.BytesIO()
    picture.save(content, kind, **options)
    return content.getvalue()


def opened(image):
    return Image.open(io.BytesIO(image))


def plot(mode="RGB", paper="white", ink="black", size=(64, 32)):
    """Ink in the top left quarter, so that every turn and flip differs."""
    picture = Image.new(mode, size, paper)
    picture.paste(Image.new(mode, (size[0] // 2, size[1] // 2), ink))
    return picture


def shows(image, expected):
    picture = opened(image)
    assert picture.mode in ("L", "RGB") and not picture.has_transparency_data and not picture.getexif()
    assert picture.size == expected.size
    return ImageChops.difference(picture.convert("L"), expected.convert("L")).getextrema()[1] < 16


def exif(orientation):
    tags = Image.Exif()
    tags[0x010F], tags[0x0112] = "camera", orientation
    return tags.tobytes()


CLEAR = plot("RGBA", (0, 0, 0, 0), "black")
FLATTENED = "transparency flattened onto white"
CHANGED = {
    "rgba": (saved(CLEAR), FLATTENED, plot()),
    "half clear": (saved(plot("LA", (0, 0), (0, 128))), FLATTENED, plot("L", 255, 127)),
    "palette": (saved(plot("L", 9, 0).convert("P"), transparency=9), FLATTENED, plot()),
    "colour key": (saved(plot("RGB", "blue"), transparency=(0, 0, 255)), FLATTENED, plot()),
    "webp": (saved(CLEAR, "WEBP"), FLATTENED, plot()),
    "lossless webp": (saved(CLEAR, "WEBP", lossless=True), FLATTENED, plot()),
    "16-bit": (saved(plot("I;16", 65535, 16384)), "16-bit scaled to 8", plot("L", 255, 64)),
    "16-bit clear": (saved(plot("I;16", 300, 0), transparency=300), f"{FLATTENED}, 16-bit scaled to 8", plot()),
    "cmyk": (saved(plot().convert("CMYK"), "JPEG"), "CMYK made RGB", plot()),
    "broken profile": (saved(plot().convert("CMYK"), "JPEG", icc_profile=b"junk"), "CMYK made RGB", plot()),
    "broken exif": (saved(CLEAR, exif=b"Exif\0\0junk"), FLATTENED, plot()),
}
UNCHANGED = [
    saved(plot()),
    saved(plot("RGBA")),
    saved(plot("LA")),
    saved(plot("P")),
    saved(plot("RGBA"), "WEBP", lossless=True),
    saved(plot(), "JPEG", exif=exif(1)),
    saved(plot(), "JPEG", exif=exif(6)[:20]),
    saved(plot(), exif=b"Exif\0\0junk"),
]


@pytest.mark.parametrize("case", CHANGED)
def test_models_and_pages_get_what_the_user_sees(case):
    image, change, expected = CHANGED[case]
    assert what_changes(image) == change
    assert shows(as_seen(image), expected) and shows(preview(image), expected)
    assert media_type(as_seen(image)) == media_type(image) and what_changes(as_seen(image)) is None


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_photo_is_turned_upright(kind, orientation):
    image = saved(plot(), kind, exif=exif(orientation))
    expected = ImageOps.exif_transpose(opened(image))
    assert what_changes(image) == "EXIF rotation applied"
    assert shows(as_seen(image), expected) and shows(preview(image), expected)


def test_pictures_that_need_nothing_pass_through_without_pil(tmp_path):
    for number, image in enumerate(UNCHANGED):
        (tmp_path / str(number)).write_bytes(image)
    code = (
        "import pathlib, sys; from plotchain.dataset.appearance import *\n"
        "images = [path.read_bytes() for path in pathlib.Path(sys.argv[1]).iterdir()]\n"
        "print(sum(as_seen(i) is i and preview(i) is i and not what_changes(i) for i in images), 'PIL' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path], text=True)
    assert output.split() == [str(len(UNCHANGED)), "False"]


def test_an_unused_transparent_colour_needs_nothing():
    image = saved(plot(), transparency=(1, 2, 3))
    assert as_seen(image) is image and preview(image) is image


def test_opacity_is_read_through_every_row_filter():
    def chunk(kind, content):
        return struct.pack(">I", len(content)) + kind + content + struct.pack(">I", zlib.crc32(kind + content))

    dice, opaque = random.Random(0), 0
    for _ in range(4000):
        rows = [[dice.randrange(5), *(v for _ in "ab" for v in (9, dice.choice((0, 128, 255))))] for _ in "ab"]
        image = b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", 2, 2, 8, 4, 0, 0, 0))
        image += chunk(b"IDAT", zlib.compress(b"".join(map(bytes, rows)))) + chunk(b"IEND", b"")
        expected = opened(image).getchannel("A").getextrema()[0] < 255
        assert read_header(image).may_be_transparent == expected
        opaque += not expected
    assert opaque > 25


def test_a_large_picture_is_shrunk_without_seams():
    picture = opened(preview(saved(plot("LA", (0, 0), (0, 255), (6001, 1001)), exif=exif(6)))).convert("L")
    assert picture.size == (234, 1400)
    assert picture.crop((0, 0, 100, 1400)).getextrema()[0] > 240
    assert picture.crop((130, 0, 234, 680)).getextrema()[1] < 16


def test_damaged_files_never_crash():
    dice = random.Random(0)
    for image in [case[0] for case in CHANGED.values()] + [saved(plot(), "JPEG", exif=exif(6))]:
        for _ in range(20):
            position = dice.randrange(12, len(image))
            for damaged in (image[:position], image[:position] + dice.randbytes(1) + image[position + 1 :]):
                assert media_type(preview(damaged)) and media_type(as_seen(damaged))


def test_a_lack_of_memory_spares_the_page_and_sends_no_wrong_picture(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(image_pixels, "_strips", exhausted)
    image = saved(CLEAR)
    assert preview(image) is image
    with pytest.raises(PlotChainError, match="not enough memory"):
        as_seen(image)


@pytest.mark.parametrize("name", ["images/1.png", "plotchain.jsonl"])
@pytest.mark.parametrize("manifest", [False, True])
def test_a_git_lfs_pointer_is_named_with_its_cure(tmp_path, name, manifest):
    write_dataset(tmp_path, 2)
    if manifest:
        write_manifest(tmp_path)
    (tmp_path / name).write_text(f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 99\n")
    with pytest.raises(PlotChainError, match=r"is a Git LFS pointer.*git lfs pull"):
        load_dataset(tmp_path)
    assert ["Git LFS" in problem for problem in checksum_problems(tmp_path)] == [True] * manifest
