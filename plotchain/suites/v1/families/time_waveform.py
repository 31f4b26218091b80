"""A sine, triangle or rectangular wave, as an oscilloscope shows it."""

import math

import numpy as np

from plotchain.dataset.tolerance import Tolerance
from plotchain.suites.dice import Dice, between
from plotchain.suites.v1.drawing import Axis, Canvas, Point
from plotchain.suites.v1.problem import Field, Problem, derived, read_y


def build(dice: Dice) -> Problem:
    shape, duty_share = dice.split("shape", ("sine", "triangle", "square"))
    duty = between(0.15, 0.85, duty_share) if shape == "square" else 0.5
    frequency = dice.log_uniform("frequency", 2, 50_000)
    swing = dice.log_uniform("swing", 0.05, 60)
    lowest = swing * dice.uniform("offset", -1.2, 0.4)
    period = 1 / frequency
    delay = period * dice.uniform("delay", 0.04, 0.96)  # to the first rising edge

    cycles = dice.log_uniform("cycles", 2.2, 4.6)
    x = Axis("Time", "s", 0, cycles * period)
    height = swing / dice.uniform("y_span", 0.42, 0.82)
    floor = lowest - (height - swing) * dice.uniform("y_window", 0.18, 0.82)
    y = Axis("Voltage", "V", floor, floor + height)

    def at(phase: float, level: float) -> Point:
        return Point(delay + phase * period, lowest + level * swing)

    def draw(canvas: Canvas) -> None:
        if shape == "sine":
            phases = (x.samples() - delay) / period
            levels = (1 + np.sin(2 * math.pi * phases)) / 2
        else:
            corners = ((0, 0), (0, 1), (duty, 1), (duty, 0)) if shape == "square" else ((0.25, 1), (0.75, 0))
            starts = range(-2, math.ceil(cycles) + 1)
            phases, levels = np.array([(start + phase, level) for start in starts for phase, level in corners]).T
        canvas.curve(delay + phases * period, lowest + levels * swing, measured=True)

    crest, trough = at(duty / 2, 1), at((1 + duty) / 2, 0)
    whole = math.floor(cycles - delay / period)
    fields = [
        derived("frequency_hz", "Hz", "the repetition frequency", frequency, Tolerance(0, 0.03), "1 / cp_period_s"),
        derived("vpp_v", "V", "the peak-to-peak voltage", swing, Tolerance(0, 0.06), "cp_vmax_v - cp_vmin_v"),
        Field(
            "cp_period_s",
            "s",
            "the duration of one cycle",
            period,
            Tolerance(0, 0.03),
            (at(0, 0.5), at(whole, 0.5)),
            lambda first, last: (last.x - first.x) / whole,
        ),
        read_y("cp_vmax_v", "the highest voltage of the wave, noise aside", crest, y, 0, 0.02),
        read_y("cp_vmin_v", "the lowest voltage of the wave, noise aside", trough, y, 0, 0.02),
    ]
    if shape == "square":
        fields.append(
            Field(
                "cp_duty",
                "",
                "the fraction of a cycle spent at the high level (between 0 and 1)",
                duty,
                Tolerance(0.05, 0),
                (at(0, 0.5), at(duty, 0.5), at(1, 0.5)),
                lambda rise, fall, next_rise: (fall.x - rise.x) / (next_rise.x - rise.x),
            )
        )
    return Problem(
        "Periodic waveform",
        "The plot shows a periodic voltage. Find its frequency and its peak-to-peak voltage.",
        {"shape": shape, "frequency_hz": frequency, "vpp_v": swing, "vmin_v": lowest, "duty": duty, "delay_s": delay},
        x,
        y,
        fields,
        draw,
    )
