"""Pictures as people really have them: in other formats, under other spellings, and damaged."""

import os
import random
import shutil
import unicodedata
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat

import plotchain
from plotchain import PlotChainError, load_dataset
from plotchain._util import limits
from plotchain.dataset import images
from plotchain.dataset.appearance import as_seen, preview, what_changes
from plotchain.dataset.manifest import MANIFEST, write_manifest
from tests.dataset.pictures import opened, plot, saved
from tests.support.datasets import line, write_dataset, write_lines

SAMPLES = Path(__file__).with_name("picture_samples")
posix_only = pytest.mark.skipif(os.name == "nt", reason="needs a pipe and links")


def table_of(folder, written):
    table = folder / "plots.csv"
    table.write_text(f"image,question,value,tolerance,unit\n{written},What voltage?,4.2,0.1,V\n", encoding="utf-8")
    return table


def loaded(folder, image):
    (folder / "plot.png").write_bytes(image)
    return load_dataset(table_of(folder, "plot.png"))[0].read_image()


def mean_difference(image, expected):
    picture = opened(image).convert("RGB")
    assert picture.size == expected.size
    return max(ImageStat.Stat(ImageChops.difference(picture, expected.convert("RGB"))).mean)


@pytest.mark.parametrize(("name", "sent_as"), [("lzw.tif", "image/png"), ("heic-named.jpg", "image/jpeg")])
def test_a_model_is_sent_what_the_file_shows_and_is_scored(tmp_path, monkeypatch, name, sent_as):
    sent = []

    def model(image, prompt):
        sent.append(image)
        return '{"value": 4.2}'

    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLES / name, tmp_path)
    report = plotchain.evaluate(model, dataset=table_of(tmp_path, name))
    assert report["items"][0]["passed"]
    assert images.media_type(sent[0]) == sent_as
    assert mean_difference(sent[0], Image.open(SAMPLES / "looks-like.png")) < 2
    assert mean_difference(preview((SAMPLES / name).read_bytes()), Image.open(SAMPLES / "looks-like.png")) < 2


RED = plot(ink="red")
THUMBNAIL = plot(size=(8, 4))
THUMBNAIL.encoderinfo = {"tiffinfo": {254: 1}}
CONVERTED = {
    "bmp": (saved(RED, "BMP"), RED),
    "bmp with a palette": (saved(RED.convert("P"), "BMP"), RED),
    "gif": (saved(RED, "GIF"), RED),
    "transparent gif": (saved(plot("RGBA", (0, 0, 0, 0), "red"), "GIF"), RED),
    "tiff of a fax": (saved(plot("1"), "TIFF", compression="group4"), plot()),
    "transparent tiff": (saved(plot("RGBA", (0, 0, 0, 0), "red"), "TIFF"), RED),
    "cmyk tiff": (saved(RED.convert("CMYK"), "TIFF"), RED),
    "16-bit tiff": (saved(plot("I;16", 65535, 16384), "TIFF"), plot("L", 255, 64)),
    "big-endian 16-bit tiff": (saved(Image.frombytes("I;16B", (1, 1), b"\x40\0"), "TIFF"), Image.new("L", (1, 1), 64)),
    "tiff with a thumbnail": (saved(RED, "TIFF", save_all=True, append_images=[THUMBNAIL]), RED),
}


@pytest.mark.parametrize("case", CONVERTED)
def test_another_format_is_sent_as_a_png_of_the_same_pixels(tmp_path, case):
    image, expected = CONVERTED[case]
    assert loaded(tmp_path, image) == image
    assert what_changes(image).endswith("made PNG")
    assert images.media_type(as_seen(image)) == "image/png"
    assert mean_difference(as_seen(image), expected) == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'<?xml version="1.0"?>\n<!DOCTYPE svg PUBLIC "">\n<svg/>', "is an SVG drawing.*export the plot as PNG"),
        (b'\xef\xbb\xbf<svg xmlns="http://www.w3.org/2000/svg"/>', "is an SVG drawing"),
        (b"<!DOCTYPE html><html><svg/></html>", "is an HTML page"),
        (saved(RED, "EPS"), "is a PostScript or EPS file"),
        (b"\0\0\0\x1cftypmif1\0\0\0\0mif1avifmiaf", "is an AVIF image"),
        (b"", "is empty"),
        (b"BMW sales by year", "is not a PNG, JPEG or WebP image"),
        (saved(RED, "TIFF", save_all=True, append_images=[plot()]), "has several pages"),
        (saved(RED, "GIF", save_all=True, append_images=[plot()]), "is an animation"),
        (saved(plot("F", 1.0, 0.0), "TIFF"), "32-bit"),
        (saved(RED, "BMP")[:200], "is damaged or cut off"),
        ((SAMPLES / "heic-named.jpg").read_bytes()[:2000], "is damaged or cut off"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_says_what_the_file_is(tmp_path, content, message):
    with pytest.raises(PlotChainError, match=rf"plots\.csv.*'plot\.png' .*{message}"):
        loaded(tmp_path, content)


def test_a_format_that_cannot_be_sent_has_no_media_type():
    with pytest.raises(ValueError, match="but a TIFF one"):
        images.media_type(saved(RED, "TIFF"))


def test_the_limit_on_pixels_holds_for_a_picture_that_was_not_decoded_at_load(monkeypatch):
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 100)
    with pytest.raises(PlotChainError, match="over the limit of 100 pixels"):
        as_seen(saved(RED, "BMP"))


def test_a_damaged_file_is_converted_or_refused_and_never_crashes(tmp_path):
    dice = random.Random(0)
    for image in [*(case[0] for case in CONVERTED.values()), (SAMPLES / "heic-named.jpg").read_bytes()]:
        for _ in range(15):
            place = dice.randrange(20, min(len(image), 400))
            damaged = image[:place] + dice.randbytes(1) + image[place + 1 :]
            with suppress(PlotChainError):
                assert images.media_type(as_seen(loaded(tmp_path, damaged)))


@pytest.mark.parametrize(
    ("stored", "written"),
    [
        ("Scope01.PNG", "scope01.png"),
        ("Bench/Scope01.png", "bench\\SCOPE01.png"),
        (unicodedata.normalize("NFD", "Écart.png"), "écart.png"),
        (f"Größe/{unicodedata.normalize('NFD', 'é.png')}", "./Größe/é.png"),
    ],
)
def test_a_name_in_another_case_or_unicode_form_finds_its_file(tmp_path, stored, written):
    (tmp_path / stored).parent.mkdir(exist_ok=True)
    (tmp_path / stored).write_bytes(saved(RED))
    assert load_dataset(table_of(tmp_path, written))[0].image.samefile(tmp_path / stored)


def test_an_exact_name_wins_and_one_that_fits_two_files_is_refused(tmp_path):
    (tmp_path / "a.png").write_bytes(saved(RED))
    (tmp_path / "A.png").write_bytes(saved(plot()))
    if (tmp_path / "a.png").samefile(tmp_path / "A.png"):
        pytest.skip("this file system ignores case")
    assert load_dataset(table_of(tmp_path, "a.png"))[0].read_image() == saved(RED)
    with pytest.raises(PlotChainError, match=r"could be 'A\.png' or 'a\.png'"):
        load_dataset(table_of(tmp_path, "a.PNG"))


@posix_only
def test_another_case_does_not_lead_out_of_the_folder(tmp_path):
    (tmp_path / "private.png").write_bytes(saved(RED))
    (tmp_path / "plots").mkdir()
    (tmp_path / "plots" / "Up").symlink_to(tmp_path)
    with pytest.raises(PlotChainError, match="leaves the dataset folder"):
        load_dataset(table_of(tmp_path / "plots", "up/private.png"))


def test_a_manifest_finds_a_file_whose_name_changed_case(tmp_path):
    write_manifest(write_dataset(tmp_path, 1))
    renamed = (tmp_path / "images" / "0.png").rename(tmp_path / "images" / "0.PNG")
    assert len(load_dataset(tmp_path)) == 1
    renamed.write_bytes(saved(RED))
    with pytest.raises(PlotChainError, match="does not match its checksum"):
        load_dataset(tmp_path)


def test_a_picture_that_the_manifest_does_not_list_is_still_checked(tmp_path):
    picture = write_dataset(tmp_path, 2) / "images" / "1.png"
    picture.unlink()
    write_manifest(tmp_path)
    picture.write_bytes(saved(RED))
    assert len(load_dataset(tmp_path)) == 2
    picture.write_bytes(saved(RED)[:-30])
    with pytest.raises(PlotChainError, match=r"1\.png: is damaged or cut off"):
        load_dataset(tmp_path)


@posix_only
@pytest.mark.parametrize("name", [MANIFEST, "images/0.png"])
@pytest.mark.parametrize("target", ["pipe", os.devnull])
def test_a_link_to_a_device_or_a_pipe_is_refused_unread(tmp_path, name, target):
    write_manifest(write_dataset(tmp_path, 1))
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / name).unlink()
    (tmp_path / name).symlink_to(tmp_path / target)
    with pytest.raises(PlotChainError, match=r"a device or a pipe|leaves the dataset folder"):
        load_dataset(tmp_path)


@posix_only
@pytest.mark.parametrize("written", ["loop/../away/0.png", "loop/../away.png", "by_loop.png", "by_loop/0.png"])
def test_a_loop_of_links_opens_no_way_out_of_the_folder(tmp_path, written):
    outside = write_dataset(tmp_path / "outside", 1) / "images"
    folder = write_lines(tmp_path / "inside", [line(image_path=written)])
    (folder / "loop").symlink_to("loop")
    (folder / "away").symlink_to(outside)
    (folder / "away.png").symlink_to(outside / "0.png")
    (folder / "by_loop").symlink_to("loop/../away")
    (folder / "by_loop.png").symlink_to("loop/../away.png")
    with pytest.raises(PlotChainError, match=r"links that form a loop|leaves the dataset folder"):
        load_dataset(folder)


@posix_only
def test_a_folder_that_became_a_link_since_the_last_load_is_refused(tmp_path):
    folder = write_dataset(tmp_path / "inside", 1)
    assert len(load_dataset(folder)) == 1
    (folder / "images").rename(tmp_path / "moved")
    (folder / "images").symlink_to(tmp_path / "moved")
    with pytest.raises(PlotChainError, match="leaves the dataset folder"):
        load_dataset(folder)
