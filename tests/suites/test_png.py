import io
from functools import partial

import numpy as np
from PIL import Image

from plotchain.suites import png


def test_a_rare_colour_survives_many_commoner_shades():
    pixels = np.full((100, 256, 4), 255, dtype=np.uint8)
    pixels[:40, :, :3] = np.arange(256)[:, None]
    pixels[90, :10, :3] = (200, 30, 30)
    with Image.open(io.BytesIO(png.encode(pixels, partial(png.most_needed, 32)))) as picture:
        kept = np.asarray(picture.convert("RGB")).astype(int)
    assert (kept[90, 0].tolist(), kept[99, 0].tolist()) == ([200, 30, 30], [255, 255, 255])
    assert np.abs(kept - pixels[..., :3]).max() <= 8
