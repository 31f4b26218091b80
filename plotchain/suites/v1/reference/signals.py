"""How to measure a signal: its waveform, its spectrum and its spectrogram."""

import numpy as np
from scipy import ndimage

from plotchain.suites.v1.reference.picture import Floats, UnreadableError, centre, runs
from plotchain.suites.v1.reference.plot import Plot


def time_waveform(plot: Plot) -> dict[str, float]:
    lower, upper = plot.outline()
    low, high = lower.ys.min(), upper.ys.max()
    heights = plot.curve.ys
    at_low, at_high = heights < low + 8, heights > high - 8
    if (
        at_low.any() and at_high.any() and (at_low | at_high).mean() > 0.8
    ):  # flat levels, whose noise can be averaged out
        low, high = np.median(heights[at_low]), np.median(heights[at_high])

    middle = (low + high) / 2
    edges = plot.curve.smoothed(1.5).crossings(middle)
    if len(edges) < 3:
        raise UnreadableError("less than a cycle")
    cycle = (edges[2:] - edges[:-2]).mean()
    whole_cycle = (plot.curve.xs > edges[0]) & (plot.curve.xs <= edges[2])
    period = plot.x(cycle) - plot.x(0)
    return {
        "frequency_hz": 1 / period,
        "vpp_v": plot.y(high) - plot.y(low),
        "cp_period_s": period,
        "cp_vmax_v": plot.y(high),
        "cp_vmin_v": plot.y(low),
        "cp_duty": (heights[whole_cycle].mean() - low) / (high - low),
    }


def fft_spectrum(plot: Plot) -> dict[str, float]:
    _, outline = plot.outline()
    floor = plot.y.pixel(0)
    heights = outline.ys - floor
    peaks = []
    for _ in range(2):
        tip = heights.argmax()
        if heights[tip] < 10:
            raise UnreadableError("fewer than two peaks")
        start, stop = next(run for run in runs(heights > heights[tip] / 2) if run[1] > tip)
        peaks.append((plot.x(outline.xs[start:stop].mean()), plot.y(outline.ys[tip])))
        heights[max(2 * start - stop, 0) : 2 * stop - start] = 0
    (dominant, tallest), (secondary, second_tallest) = peaks
    return {
        "dominant_frequency_hz": dominant,
        "secondary_frequency_hz": secondary,
        "cp_dominant_amplitude_v": tallest,
        "cp_secondary_amplitude_v": second_tallest,
        "cp_peak_ratio": tallest / second_tallest,
    }


def spectrogram(plot: Plot) -> dict[str, float]:
    """Louder is lighter, whatever the colour map."""
    light = 1 - plot.inside
    light = light - np.median(light)
    first_row, (_, first_stop) = _tone(light, 0)
    second_row, (second_start, second_stop) = _tone(light, first_stop + 10)
    return {
        "f1_hz": plot.y(plot.bottom + first_row),
        "f2_hz": plot.y(plot.bottom + second_row),
        "switch_time_s": plot.x(plot.left + (first_stop + second_start - 1) / 2),
        "cp_duration_s": plot.x(plot.left + second_stop - 0.5),
    }


def _tone(light: Floats, column: int) -> tuple[float, tuple[int, int]]:
    """The row of the tone that sounds just after a column, and the columns that it lasts."""
    profile = light[:, column : column + 40].sum(axis=1) / 40
    if profile.max() < 0.15:
        raise UnreadableError("no tone")
    brightest = int(profile.argmax())
    row = centre(np.clip(profile - 0.75 * profile.max(), 0, None), brightest - 20, brightest + 21)
    ridge = ndimage.uniform_filter1d(light[max(round(row) - 2, 0) : round(row) + 3].mean(axis=0), 3)
    return row, max(runs(ridge >= 0.8 * ridge.max()), key=lambda run: run[1] - run[0])
