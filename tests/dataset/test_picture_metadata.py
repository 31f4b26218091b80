"""Nothing but the picture leaves, and leaving the rest out costs it nothing."""

import base64
import struct
import zlib

import pytest
from PIL import ImageCms

from plotchain import load_dataset
from plotchain._util.text import sha256
from plotchain.cli import main
from plotchain.dataset.appearance import as_seen, preview, what_changes
from plotchain.reporting.render import pictures
from tests.dataset.pictures import exif, opened, plot, png_chunk, saved
from tests.support.datasets import write_dataset

SECRET = b"48.8584N by Alice"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
PNG = saved(plot(), icc_profile=PROFILE, dpi=(300, 300))
JPEG = saved(plot(), "JPEG", icc_profile=PROFILE, progressive=True)
WEBP = saved(plot(), "WEBP", icc_profile=PROFILE)
TAGS = exif(1, SECRET.decode())
CREDIT = b"Software\0Matplotlib version3.10.8, https://matplotlib.org/"


def png_with(kind, content, before=b"IDAT"):
    place = PNG.index(before) - 4
    return PNG[:place] + png_chunk(kind, content) + PNG[place:]


def segment(marker, content):
    return struct.pack(">BBH", 0xFF, marker, len(content) + 2) + content


def jpeg_with(marker, content, place=2):
    return JPEG[:place] + segment(marker, content) + JPEG[place:]


def jpeg_with_jfif_thumbnail():
    pixels = SECRET.ljust(18)
    return JPEG[:2] + segment(0xE0, JPEG[6:18] + bytes([6, 1]) + pixels) + JPEG[20:]


def webp_with(kind, content):
    body = WEBP[8:] + kind + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)
    return b"RIFF" + struct.pack("<I", len(body)) + body


WITH_AND_WITHOUT = {
    "png exif": (png_with(b"eXIf", TAGS[6:]), PNG),
    "png text": (png_with(b"tEXt", b"Author\0" + SECRET), PNG),
    "png text after the pixels": (png_with(b"tEXt", b"Author\0" + SECRET, before=b"IEND"), PNG),
    "png text behind matplotlib's name": (png_with(b"tEXt", CREDIT + SECRET), PNG),
    "png compressed text of 2 MB": (png_with(b"zTXt", b"Data\0\0" + zlib.compress(SECRET * 120_000)), PNG),
    "png xmp": (png_with(b"iTXt", b"XML:com.adobe.xmp\0\0\0\0\0" + SECRET), PNG),
    "png time": (png_with(b"tIME", bytes(7)), PNG),
    "png private chunk": (png_with(b"prVw", SECRET), PNG),
    "png trailing data": (PNG + png_chunk(b"IDAT", SECRET), PNG),
    "jpeg exif": (jpeg_with(0xE1, TAGS), JPEG),
    "jpeg exif with a thumbnail": (jpeg_with(0xE1, TAGS + saved(plot(), "JPEG")), JPEG),
    "jpeg xmp": (jpeg_with(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + SECRET), JPEG),
    "jpeg iptc": (jpeg_with(0xED, b"Photoshop 3.0\0" + SECRET), JPEG),
    "jpeg comment": (jpeg_with(0xFE, SECRET), JPEG),
    "jpeg comment between scans": (jpeg_with(0xFE, SECRET, place=JPEG.rindex(b"\xff\xda")), JPEG),
    "jpeg jfif thumbnail": (jpeg_with_jfif_thumbnail(), JPEG),
    "jpeg jfxx thumbnail": (jpeg_with(0xE0, b"JFXX\0" + SECRET), JPEG),
    "jpeg second picture": (jpeg_with(0xE2, b"MPF\0" + SECRET) + jpeg_with(0xE1, TAGS), JPEG),
    "jpeg trailing data": (JPEG + SECRET, JPEG),
    "webp exif and xmp": (saved(plot(), "WEBP", icc_profile=PROFILE, exif=TAGS, xmp=SECRET), WEBP),
    "webp private chunk": (webp_with(b"PSAI", SECRET), WEBP),
    "webp trailing data": (WEBP + b"ALPH" + SECRET, WEBP),
}


@pytest.mark.parametrize("case", WITH_AND_WITHOUT)
def test_what_leaves_is_the_file_as_it_would_be_without_metadata(case):
    image, clean = WITH_AND_WITHOUT[case]
    assert what_changes(image) == "metadata left out"
    assert as_seen(image) == clean
    assert preview(image) == clean


@pytest.mark.parametrize("case", WITH_AND_WITHOUT)
def test_a_file_that_is_cut_off_gives_nothing_away_either(case):
    image, _ = WITH_AND_WITHOUT[case]
    for length in range(20, len(image), 37):
        assert SECRET[:8] not in as_seen(image[:length])


@pytest.mark.parametrize("way_out", [as_seen, preview])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "GIF"])
def test_a_picture_that_is_redrawn_takes_nothing_along(kind, way_out):
    image = saved(plot(), kind, exif=exif(6, SECRET.decode()), comment=SECRET, xmp=SECRET)
    assert SECRET in image
    assert SECRET not in way_out(image)
    assert not {"exif", "comment", "xmp"} & opened(way_out(image)).info.keys()


def test_matplotlibs_name_stays():
    image = png_with(b"tEXt", CREDIT)
    assert as_seen(image) is image


def test_a_png_with_two_megabytes_of_text_loads_under_the_digest_of_its_file(tmp_path):
    image, _ = WITH_AND_WITHOUT["png compressed text of 2 MB"]
    (write_dataset(tmp_path, 1) / "images" / "0.png").write_bytes(image)
    assert load_dataset(tmp_path)[0].image_sha256 == sha256(image)


@pytest.mark.parametrize("export", ["sheet", "huggingface"])
def test_an_export_has_the_picture_alone(tmp_path, export):
    image, clean = WITH_AND_WITHOUT["png text"]
    (write_dataset(tmp_path / "plots", 1) / "images" / "0.png").write_bytes(image)
    assert main(["export", f"--dataset={tmp_path / 'plots'}", f"--format={export}", f"--out={tmp_path / 'out'}"]) == 0
    assert [path.read_bytes() for path in (tmp_path / "out").rglob("*.png")] == [clean]


@pytest.mark.parametrize(
    "image", [WITH_AND_WITHOUT["png text"][0], saved(plot(), "TIFF", exif=TAGS)], ids=["png", "tiff"]
)
def test_a_page_has_the_picture_alone(tmp_path, image):
    (write_dataset(tmp_path, 1) / "images" / "0.png").write_bytes(image)
    (element,) = pictures.elements(load_dataset(tmp_path))
    shown = base64.b64decode(element.partition(b"base64,")[2].partition(b'"')[0])
    assert opened(shown).size == plot().size
    assert SECRET not in shown
