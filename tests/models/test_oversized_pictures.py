"""A picture that a server rejects for its size is sent again smaller."""

import io
import random
from dataclasses import replace

import pytest
from PIL import Image

from plotchain.models.failures import NeedsAdjustment, Rejected
from plotchain.models.settings import Settings
from tests.support.calling_bench import CALL, REPLY, Bench
from tests.support.standin import Http, error

TOO_WIDE = "messages.0.content.0.image.source.base64.data: At least one of the image dimensions exceed max allowed size"


def saved(picture, file_format="PNG", **options):
    file = io.BytesIO()
    picture.save(file, file_format, **options)
    return file.getvalue()


def size_of(image):
    return Image.open(io.BytesIO(image)).size


SMALL = saved(Image.new("RGB", (8, 8)))


@pytest.mark.parametrize(
    ("response", "side"),
    [
        (error(400, f"{TOO_WIDE}: 8000 pixels"), 8000),
        (error(400, "messages.0.content.0.image.source.base64: image exceeds 5 MB maximum: 7482044 bytes"), None),
        (error(400, "The image of 8400x300 pixels is too large."), None),
        (error(400, "Request payload size exceeds the limit: 20971520 bytes."), None),
        (error(200, "No.", code="image_file_too_large"), None),
        (error(413, "Request exceeds the maximum size", type="request_too_large"), None),
        (Http(413, "<h1>Request Entity Too Large</h1>"), None),
    ],
)
def test_a_complaint_about_size_asks_for_a_smaller_picture(attempt, response, side):
    failure = attempt("anthropic", response, image=SMALL)
    assert failure.adjustment == "smaller_picture"
    assert failure.limit == side


def test_a_picture_is_left_alone_if_its_size_is_not_to_blame_or_must_stay(attempt):
    assert type(attempt("anthropic", error(400, "The image is too small."), image=SMALL)) is Rejected
    unscaled = Settings(image_detail="original")
    assert type(attempt("anthropic", error(400, TOO_WIDE), image=SMALL, settings=unscaled)) is Rejected


def sent_to(fits, image, side=None):
    bench = Bench(lambda call: REPLY if fits(call.image) else NeedsAdjustment("too large", "smaller_picture", side))
    return bench.call(replace(CALL, image=image)), bench


@pytest.mark.parametrize(("named", "size"), [(8000, [8000, 400]), (None, [6720, 336])])
def test_a_strip_is_made_to_fit(named, size):
    reply, bench = sent_to(lambda image: size_of(image)[0] <= 8000, saved(Image.new("P", (8400, 420))), named)
    assert reply.sent["picture_shrunk_to"] == size
    assert list(size_of(bench.attempts[-1].image)) == size
    assert "sending them smaller" in bench.said[0]


def test_a_badly_packed_picture_loses_no_pixel():
    picture = Image.linear_gradient("L").resize((900, 600)).convert("RGB")
    _, bench = sent_to(lambda image: len(image) < 500_000, saved(picture, compress_level=0))
    assert Image.open(io.BytesIO(bench.attempts[-1].image)).tobytes() == picture.tobytes()


@pytest.mark.parametrize("file_format", ["PNG", "JPEG", "WEBP"])
def test_a_heavy_picture_shrinks_until_it_fits(file_format):
    noise = Image.frombytes("RGB", (1200, 400), random.Random(0).randbytes(1200 * 400 * 3))
    original = saved(noise, file_format, quality=90)
    reply, bench = sent_to(lambda image: len(image) < 0.7 * len(original), original)
    assert reply.sent["picture_shrunk_to"] == list(size_of(bench.attempts[-1].image))


def test_the_next_picture_is_sent_whole():
    _, bench = sent_to(lambda image: size_of(image)[0] < 1000, saved(Image.new("RGB", (1100, 50))))
    assert bench.call(replace(CALL, image=SMALL)).sent == {}
    assert bench.attempts[-1].image == SMALL


def test_no_picture_is_made_too_small_to_read():
    failure, bench = sent_to(lambda image: False, saved(Image.new("RGB", (1000, 500))))
    assert "rejects the picture" in str(failure)
    assert size_of(bench.attempts[-1].image) == (512, 256)
