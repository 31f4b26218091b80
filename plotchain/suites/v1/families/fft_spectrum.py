"""The amplitude spectrum of two tones: a Hann-windowed FFT of a sampled signal."""

import math

import numpy as np

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice, between
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Problem, derived, read_x, read_y

SAMPLES = 256
PADDING = 16  # so that a peak between two bins keeps its height


def build(dice: Dice) -> Problem:
    frequency = dice.log_uniform("frequency", 15, 30_000)
    amplitude = dice.log_uniform("amplitude", 0.02, 20)
    ratio = dice.log_uniform("ratio", 1.25, 4)
    is_higher, place = dice.split("place", (False, True))
    # Places are shares of the axis, counted from the dominant tone's own end of it.
    own = between(0.08, 0.62, place)
    other = dice.uniform("gap", own + 0.12, 0.92)
    own, other = (1 - own, 1 - other) if is_higher else (own, other)

    x = Axis("Frequency", "Hz", 0, frequency / own)
    top = amplitude / dice.uniform("y_window", 0.55, 0.95)
    y = Axis("Amplitude", "V", -0.03 * top, top)
    dominant, secondary = Point(frequency, amplitude), Point(other * x.high, amplitude / ratio)

    def draw(canvas: Canvas) -> None:
        rate = 2 * x.high
        times = np.arange(SAMPLES) / rate
        # The noise leaves the bins under each peak alone, so that the peaks keep their exact height.
        noise = np.fft.rfft(canvas.random.normal(0, 0.09 * canvas.noise * top, SAMPLES))
        for tone in (dominant, secondary):
            noise[np.abs(np.fft.rfftfreq(SAMPLES, 1 / rate) - tone.x) < 3 * rate / SAMPLES] = 0
        signal = np.fft.irfft(noise) + sum(
            tone.y * np.sin(2 * math.pi * tone.x * times) for tone in (dominant, secondary)
        )
        window = np.hanning(SAMPLES)
        spectrum = 2 * np.abs(np.fft.rfft(signal * window, SAMPLES * PADDING)) / window.sum()
        canvas.curve(np.fft.rfftfreq(SAMPLES * PADDING, 1 / rate), spectrum)

    return Problem(
        "Amplitude spectrum",
        "The plot shows the amplitude spectrum of a signal made of two tones. Find the frequency of each.",
        {"dominant_hz": dominant.x, "dominant_v": dominant.y, "secondary_hz": secondary.x, "secondary_v": secondary.y},
        x,
        y,
        [
            read_x("dominant_frequency_hz", "the frequency of the tallest peak", dominant, x, 0.02),
            read_x("secondary_frequency_hz", "the frequency of the second tallest peak", secondary, x, 0.02),
            read_y("cp_dominant_amplitude_v", "the height of the tallest peak", dominant, y, 0.03),
            read_y("cp_secondary_amplitude_v", "the height of the second tallest peak", secondary, y, 0.03),
            derived(
                "cp_peak_ratio",
                "",
                "the height of the tallest peak divided by that of the second tallest",
                ratio,
                Tolerance(0, 0.1),
                "cp_dominant_amplitude_v / cp_secondary_amplitude_v",
            ),
        ],
        draw,
    )
