import random
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image, ImageChops, ImageOps

from plotchain import PlotChainError, load_dataset
from plotchain._util.installation import frozen_suite
from plotchain.dataset import image_pixels
from plotchain.dataset.appearance import as_seen, preview, upright_size, what_changes
from plotchain.dataset.images import media_type
from plotchain.dataset.manifest import checksum_problems, write_manifest
from tests.dataset.pictures import exif, opened, plot, png_chunk, saved
from tests.support.datasets import write_dataset


def assert_shows(image, expected):
    picture = opened(image)
    assert picture.mode in ("L", "RGB")
    assert not picture.has_transparency_data
    assert not picture.getexif()
    assert picture.size == expected.size
    assert ImageChops.difference(picture.convert("L"), expected.convert("L")).getextrema()[1] < 16


def sixteen_bit_colour():
    """A grey pixel, in a form that Pillow does not write."""
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 16, 2, 0, 0, 0))
    pixels = png_chunk(b"IDAT", zlib.compress(b"\0" + b"\x40\0" * 3))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + png_chunk(b"IEND", b"")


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
    "16-bit colour": (sixteen_bit_colour(), "16-bit scaled to 8", Image.new("L", (1, 1), 64)),
    "cmyk": (saved(plot().convert("CMYK"), "JPEG"), "CMYK made RGB", plot()),
    "broken profile": (saved(plot().convert("CMYK"), "JPEG", icc_profile=b"junk"), "CMYK made RGB", plot()),
    "broken exif": (saved(CLEAR, exif=b"Exif\0\0junk"), f"{FLATTENED}, metadata left out", plot()),
}
UNCHANGED = [
    saved(plot()),
    saved(plot("RGBA")),
    saved(plot("LA")),
    saved(plot("P")),
    saved(plot("RGBA"), "WEBP", lossless=True),
    saved(plot(), "JPEG"),
    saved(plot(), "JPEG", progressive=True, restart_marker_blocks=1),
    saved(plot(), transparency=(1, 2, 3)),
]


@pytest.mark.parametrize("case", CHANGED)
def test_models_get_what_the_user_sees(case):
    image, change, expected = CHANGED[case]
    assert what_changes(image) == change
    assert_shows(as_seen(image), expected)
    assert media_type(as_seen(image)) == media_type(image)
    assert what_changes(as_seen(image)) is None


@pytest.mark.parametrize("case", CHANGED)
def test_a_picture_that_is_shrunk_for_a_page_is_what_the_user_sees(case, monkeypatch):
    monkeypatch.setattr("plotchain.dataset.appearance._LARGEST_EMBEDDED_BYTES", 0)
    image, _, expected = CHANGED[case]
    assert_shows(preview(image), expected)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_a_photo_is_turned_upright(kind, orientation):
    image = saved(plot(), kind, exif=exif(orientation))
    expected = ImageOps.exif_transpose(opened(saved(plot(), exif=exif(orientation))))
    assert what_changes(image) == ("TIFF made PNG" if kind == "TIFF" else "EXIF rotation applied, metadata left out")
    assert_shows(as_seen(image), expected)
    assert_shows(preview(image), expected)
    assert upright_size(image) == expected.size


@pytest.mark.parametrize(("kind", "tags"), [("JPEG", exif(1)), ("JPEG", exif(6)[:20]), ("PNG", b"Exif\0\0junk")])
def test_upright_or_broken_exif_turns_nothing(kind, tags):
    image = saved(plot(), kind, exif=tags)
    assert as_seen(image) == saved(plot(), kind)
    assert preview(image) == saved(plot(), kind)


@pytest.mark.parametrize("image", UNCHANGED, ids=range(len(UNCHANGED)))
def test_a_picture_that_needs_nothing_keeps_its_bytes(image):
    assert what_changes(image) is None
    assert as_seen(image) is image
    assert preview(image) is image


def assert_keeps_its_pictures(folder):
    for item in load_dataset(folder, verify=False):
        image = item.read_image()
        assert as_seen(image) is image, item.id


@pytest.mark.parametrize("suite", ["v1", "v2"])
def test_the_bundled_pictures_are_sent_byte_for_byte(suite):
    assert_keeps_its_pictures(frozen_suite(suite))


def test_the_papers_pictures_are_sent_byte_for_byte(paper):
    assert_keeps_its_pictures(paper / "dataset")


def test_a_page_of_bundled_pictures_does_not_load_pillow():
    script = (
        "import sys, plotchain; from plotchain.dataset.appearance import preview\n"
        "images = [item.read_image() for item in plotchain.load_dataset(sys.argv[1])]\n"
        "print(sum(preview(image) is image for image in images), 'PIL' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", script, frozen_suite("v2")], text=True)
    assert output.split() == ["450", "False"]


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
                assert media_type(preview(damaged))
                assert media_type(as_seen(damaged))


def test_a_lack_of_memory_spares_the_page_and_sends_no_wrong_picture(monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(image_pixels, "_bands", exhausted)
    monkeypatch.setattr("plotchain.dataset.appearance._LARGEST_EMBEDDED_BYTES", 0)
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
