"""Small families that ask for the kinds of value which the suite's own may not. Each is a `build` function."""

import numpy as np

from plotchain import authoring as kit
from plotchain.authoring import Field, Problem, Tolerance


def _problem(**reads):
    return Problem("A test plot", "Read it.", [Field(name, "a value", "", read) for name, read in reads.items()])


def twin_axes(dice, level, sheet):
    ax = sheet.axes((760, 520), margins=(70, 56, 70, 38))
    ax.set(xlim=(0, 100), ylim=(0, 50), xlabel="Flow (m³/h)", ylabel="Head (m)")
    twin = sheet.twin(ax)
    twin.set(ylim=(0, 200), ylabel="Power (kW)")
    flow, shutoff = np.linspace(0, 90, 91), dice.uniform("shutoff", 42, 46)
    head = sheet.curve(ax, flow, shutoff - 0.003 * flow**2, "Head")
    power = sheet.curve(twin, flow, 15 + 0.5 * flow, "Power", pen=1, label="end")
    system = sheet.guide(ax, flow, 18 + 0.004 * flow**2, "System")
    sheet.note(ax, "Water, 20 °C\n1450 rpm")
    sheet.readout("Trim 210 mm", pen=0)
    return _problem(
        flow=kit.crossing(head, system, "x", 2),
        head=kit.crossing(head, system, "y"),
        power=kit.y_at(power, 33),
        flow_at_head=kit.x_at(head, 26, convert=lambda flow: flow / 3.6),
        beyond=kit.y_at(power, 97),
        never=kit.crossing(power, system),
        product=kit.derived("flow * head"),
        lacking=kit.derived("beyond + 1"),
    )


def log_panels(dice, level, sheet):
    top, bottom = sheet.panels(2, 1, (760, 640))
    top.set(xscale="log", yscale="log", xlim=(10, 1e4), ylim=(0.02, 20), ylabel="Gain")
    bottom.set(xscale="log", xlim=(10, 1e4), ylim=(20, -200), xlabel="Frequency (Hz)", ylabel="Phase (°)")
    hertz = np.geomspace(10, 1e4, 600)
    curves = []
    for pen, natural in enumerate([dice.uniform("natural", 140, 170), 1500]):
        response = 1 / (1 - (hertz / natural) ** 2 + 0.15j * hertz / natural)
        curves.append(sheet.curve(top, hertz, abs(response), "AB"[pen], pen=pen, label="legend"))
        curves.append(sheet.curve(bottom, hertz, np.angle(response, deg=True), "AB"[pen], pen=pen))
    return _problem(
        gain=kit.peak(curves[0], "y", Tolerance(0, 0.2)),
        resonance=kit.peak(curves[2], "x", Tolerance(0, 0.06)),
        last=kit.x_at(curves[0], 3, which="last"),
        quadrature=kit.x_at(curves[3], -70),
        missing=kit.absent(sheet, "C"),
    )


def polar(dice, level, sheet):
    ax = sheet.axes((640, 620), polar=True, margins=(50, 40, 50, 40))
    ax.set(theta_zero_location="N", theta_direction=-1, ylim=(-40, 0), yticks=[-30, -20, -10], rlabel_position=200)
    angles, tilt = np.radians(np.linspace(-180, 180, 721)), dice.uniform("tilt", 0.05, 0.1)
    gain = 20 * np.log10(0.03 + 0.8 * np.abs(np.sinc(1.2 * (angles - tilt))))
    cut = sheet.curve(ax, angles, gain, "E plane")
    return _problem(
        gain=kit.y_at(cut, np.radians(-15), 1.5),
        edge=kit.x_at(cut, -8, 3, between=(-1, 0), convert=lambda angle: (np.degrees(angle) + 180) % 360 - 180),
        lobe=kit.peak(cut, "y", 1, between=(1, 1.6)),
        null=kit.valley(cut, "x", 5, between=(0.7, 1.1), convert=np.degrees),
    )


def smith(dice, level, sheet):
    def impedance(x, y):
        return 50 * (1 + x + 1j * y) / (1 - x - 1j * y)

    ax = sheet.axes((640, 620), margins=(20, 20, 20, 20))
    ax.set(xlim=(-1.05, 1.05), ylim=(-1.05, 1.05), aspect="equal")
    ax.set_axis_off()
    turn = np.exp(1j * np.linspace(0, 2 * np.pi, 200))
    for resistance in (0, 0.5, 1, 2):
        circle = (resistance + turn) / (1 + resistance)
        ax.plot(circle.real, circle.imag, color=sheet.style.grid, linewidth=sheet.style.grid_px)
    trace = -0.1 + dice.uniform("radius", 0.45, 0.5) * turn[:170]
    sheet.curve(ax, trace.real, trace.imag, "S11")
    marker = sheet.marks(ax, trace[65].real, trace[65].imag, "M1", shape="v", filled=True, size=12, label="on")
    return _problem(
        resistance=kit.position(marker, lambda x, y: impedance(x, y).real),
        reactance=kit.position(marker, lambda x, y: impedance(x, y).imag),
    )


def record(dice, level, sheet):
    ax = sheet.axes((1100, 480))
    ax.set(xlim=(0, 60), ylim=(0, 100), xlabel="Time (s)", ylabel="Power (W)")
    power = dice.generator("power").uniform(5, 92, 200)
    power += 5 * (power > 58)
    trace = sheet.curve(ax, np.linspace(0, 60, 200), power, weight=0.7)
    sheet.guide(ax, [0, 60], [60.5, 60.5], limit=True)
    return _problem(
        above=kit.statistic(trace, lambda x, y: np.trapezoid(1.0 * (y > 60.5), x), Tolerance(0, 0.04)),
        energy=kit.statistic(trace, lambda x, y: np.trapezoid(y, x), Tolerance(0, 0.02)),
        rises=kit.tally(trace, lambda x, y: np.sum((y[:-1] <= 60.5) & (y[1:] > 60.5))),
    )


def lots(dice, level, sheet):
    def low(x, y):
        return y < x

    ax = sheet.axes((640, 480))
    ax.set(xlim=(0, 1), ylim=(0, 1))
    x, y = dice.generator("marks").random((2, 90))
    keep = kit.spaced(ax, x, y, regions=[low])
    marks = [sheet.marks(ax, x[keep][lot::3], y[keep][lot::3], "ABC"[lot], shape="os^"[lot]) for lot in range(3)]
    sheet.guide(ax, [0, 1], [0, 1], limit=True)
    return _problem(low=kit.count(marks[0], low), squares=kit.count(marks[1]))


def colours(dice, level, sheet):
    ax = sheet.axes((700, 480), margins=(70, 56, 120, 20))
    ax.set(xlim=(0, 4), ylim=(0, 3))
    x, y = np.meshgrid(np.linspace(0, 4, 80), np.linspace(0, 3, 60))
    field = sheet.colours(
        ax, 25 + 70 * np.exp(-((x - dice.uniform("x", 2, 3)) ** 2) / 2 - (y - 1) ** 2), (20, 100), "°C"
    )
    spot = sheet.marks(ax, 2.2, 1.5, "A", shape="spot", size=15, colour="white", label="on")
    line = sheet.curve(ax, [0, 4], [2, 2.8], "3×", colour="white")
    return _problem(
        ring=kit.colour_at(field, spot, 4),
        place=kit.colour_at(field, (1.5, 0.8), 4),
        area=kit.area_over(field, 60, 3),
        line=kit.y_at(line, 1.3),
    )


BUILDS = [twin_axes, log_panels, polar, smith, record, lots, colours]
