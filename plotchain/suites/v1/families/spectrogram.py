"""The short-time Fourier transform of a tone that jumps to another frequency and later stops."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from plotchain.suites.dice import Dice
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, read_x, read_y

WINDOW, FRAMES = 128, 144
LEVELS = Axis("Level", "dB", -60, 0)


def build(dice: Dice) -> Problem:
    first = dice.log_uniform("first", 30, 20_000)
    first_place = dice.uniform("first_place", 0.1, 0.9)
    # The second tone takes any place that is not within 0.12 of the first, wrapping round at the top.
    second_place = 0.1 + (first_place - 0.1 + dice.uniform("jump", 0.12, 0.68)) % 0.8
    end_place = dice.uniform("end_place", 0.55, 0.95)

    y = Axis("Frequency", "Hz", 0, first / first_place)
    rate = 2 * y.high
    hop = round(dice.log_uniform("hop", 0.4 * WINDOW, WINDOW))
    x = Axis("Time", "s", 0, FRAMES * hop / rate)
    switch = end_place * x.high * dice.uniform("switch_place", 0.2, 0.8)
    before, after = Point(switch, first), Point(end_place * x.high, second_place * y.high)

    def draw(canvas: Canvas) -> None:
        times = (np.arange(FRAMES * hop + WINDOW) + (hop - WINDOW) / 2) / rate
        cycles = first * np.minimum(times, switch) + after.y * np.maximum(times - switch, 0)
        noise = canvas.random.normal(0, 0.006 * 30**canvas.noise, len(times))
        signal = np.sin(2 * math.pi * cycles) * (times < after.x) + noise
        window = np.hanning(WINDOW)
        frames = sliding_window_view(signal, WINDOW)[::hop][:FRAMES] * window
        levels = 20 * np.log10(2 * np.abs(np.fft.rfft(frames, 2 * WINDOW)) / window.sum())
        centres = (np.arange(FRAMES) + 0.5) * hop / rate
        canvas.heatmap(centres, np.fft.rfftfreq(2 * WINDOW, 1 / rate), levels.T, LEVELS)

    return Problem(
        "Spectrogram",
        "The plot shows the spectrogram of a tone that starts at time zero, jumps to another frequency, and later "
        "stops. Find both frequencies and the time of the jump.",
        {"f1_hz": first, "f2_hz": after.y, "switch_time_s": switch, "duration_s": after.x, "sample_rate_hz": rate},
        x,
        y,
        [
            read_y("f1_hz", "the frequency of the tone before the jump", before, y, 0.03),
            read_y("f2_hz", "the frequency of the tone after the jump", after, y, 0.03),
            read_x("switch_time_s", "the time of the jump", before, x, 0.03, 0.02),
            read_x("cp_duration_s", "the time at which the second tone stops", after, x, 0.03, 0.02),
        ],
        draw,
    )
