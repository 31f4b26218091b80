"""Pixels to a small PNG with no metadata."""

import io
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Colours = NDArray[np.int32]


def commonest(colours: Colours, counts: NDArray[np.float64]) -> Colours:
    """For plain plots, in which only rare antialiasing shades have to move."""
    return colours[np.argsort(-counts, kind="stable")[:256]]


def most_needed(most: int, colours: Colours, counts: NDArray[np.float64]) -> Colours:
    """Each time the colour that is worst served so far, so that a bar's rare end or a thin pen keeps its own."""
    weights, channels = np.sqrt(counts), np.ascontiguousarray(colours.T)
    chosen, distances = [int(counts.argmax())], np.full(len(colours), np.iinfo(np.int32).max, dtype=np.int32)
    while len(chosen) < min(most, len(colours)):
        np.minimum(distances, ((channels - channels[:, chosen[-1], None]) ** 2).sum(axis=0), out=distances)
        chosen.append(int((distances * weights).argmax()))
    return colours[chosen]


def encode(rgba: NDArray[np.uint8], choose: Callable[[Colours, NDArray[np.float64]], Colours] = commonest) -> bytes:
    """The colours that `choose` picks are kept exactly, and the others move to their nearest neighbour.

    Pillow's quick quantizer turns white paper grey, and its exact one takes longer than drawing the plot.
    """
    height, width, _ = rgba.shape
    pixels = rgba.view(np.uint32).ravel()
    run_starts = np.concatenate([[0], np.flatnonzero(pixels[1:] != pixels[:-1]) + 1])
    run_lengths = np.diff(run_starts, append=len(pixels))
    packed, colour_of_run = np.unique(pixels[run_starts], return_inverse=True)
    colours = packed.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
    palette = choose(colours, np.bincount(colour_of_run, run_lengths).astype(np.float64))
    nearest = ((palette**2).sum(axis=1) - 2 * colours @ palette.T).argmin(axis=1).astype(np.uint8)

    image = Image.frombytes("P", (width, height), nearest[colour_of_run].repeat(run_lengths).tobytes())
    image.putpalette(palette.astype(np.uint8).tobytes())
    stream = io.BytesIO()
    image.save(stream, "PNG")
    return stream.getvalue()
