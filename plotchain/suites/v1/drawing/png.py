"""Pixels to a small PNG with no metadata."""

import io

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def encode(rgba: NDArray[np.uint8], most_colours: int = 256) -> bytes:
    """Keep the commonest colours exactly; only rare antialiasing shades move, to their nearest neighbour.

    Pillow's quick quantizer turns white paper grey, and its exact one takes longer than drawing the plot.
    """
    height, width, _ = rgba.shape
    pixels = rgba.view(np.uint32).ravel()
    run_starts = np.concatenate([[0], np.flatnonzero(pixels[1:] != pixels[:-1]) + 1])
    run_lengths = np.diff(run_starts, append=len(pixels))
    packed, colour_of_run = np.unique(pixels[run_starts], return_inverse=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
    palette = colours[np.argsort(-np.bincount(colour_of_run, run_lengths), kind="stable")[:most_colours]]
    nearest = ((palette**2).sum(axis=1) - 2 * colours @ palette.T).argmin(axis=1).astype(np.uint8)

    image = Image.frombytes("P", (width, height), nearest[colour_of_run].repeat(run_lengths).tobytes())
    image.putpalette(palette.astype(np.uint8).tobytes())
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()
