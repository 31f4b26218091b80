"""How to measure the response of a system: in time, over frequency and in the s-plane."""

import math

from plotchain.suites.v1.reference.picture import UnreadableError
from plotchain.suites.v1.reference.plot import Plot

_HALF_POWER_DB = 3.0103


def step_response(plot: Plot) -> dict[str, float]:
    final = plot.y(plot.curve.final_level())
    peak_x, peak_y = plot.curve.peak()
    smooth = plot.curve.smoothed(3)
    band_edges = [plot.y.pixel(final * share) for share in (0.95, 1.05)]
    return {
        "percent_overshoot": 100 * (plot.y(peak_y) / final - 1),
        "settling_time_s": plot.x(max(smooth.crossings(edge)[-1] for edge in band_edges)),
        "steady_state": final,
        "cp_peak_time_s": plot.x(peak_x),
        "cp_peak_value": plot.y(peak_y),
    }


def bode_magnitude(plot: Plot) -> dict[str, float]:
    curve = plot.curve
    gain = plot.y(curve.height(curve.xs[0]))
    cutoff = curve.crossings(plot.y.pixel(gain - _HALF_POWER_DB))[0]
    tail = curve.fit(curve.xs > curve.xs[-1] - 50)
    return {
        "dc_gain_db": gain,
        "cutoff_hz": plot.x(cutoff),
        "cp_mag_at_fc_db": plot.y(curve.height(cutoff)),
        "cp_slope_db_per_decade": tail.coef[1] * plot.y.slope / plot.x.slope,
    }


def bode_phase(plot: Plot) -> dict[str, float]:
    limit = 90 * round(plot.y(plot.curve.ys[-1]) / 90)
    cutoff = plot.curve.crossings(plot.y.pixel(limit / 2))[0]
    marked = plot.dashed_column()
    return {
        "cutoff_hz": plot.x(cutoff),
        "phase_deg_at_fq": plot.y(plot.curve.height(marked, 6)),
        "cp_fq_hz": plot.x(marked),
        "cp_phase_deg_at_fc": plot.y(plot.curve.height(cutoff, 6)),
    }


def bandpass_response(plot: Plot) -> dict[str, float]:
    peak_x, peak_y = plot.curve.peak()
    edges = plot.curve.crossings(plot.y.pixel(plot.y(peak_y) - _HALF_POWER_DB))
    lower, upper = plot.x(edges[0]), plot.x(edges[-1])
    return {
        "resonance_hz": plot.x(peak_x),
        "bandwidth_hz": upper - lower,
        "cp_f1_3db_hz": lower,
        "cp_f2_3db_hz": upper,
        "cp_q_factor": plot.x(peak_x) / (upper - lower),
    }


def pole_zero(plot: Plot) -> dict[str, float]:
    upper = [(hollow, plot.x(x), plot.y(y)) for x, y, hollow in plot.symbols() if plot.y(y) > 0]
    if sorted(hollow for hollow, _, _ in upper) != [False, True]:
        raise UnreadableError("not one cross and one ring above the axis")
    (_, pole_real, pole_imag), (_, zero_real, zero_imag) = sorted(upper)
    natural = math.hypot(pole_real, pole_imag)
    return {
        "pole_real": pole_real,
        "pole_imag": pole_imag,
        "zero_real": zero_real,
        "zero_imag": zero_imag,
        "cp_natural_frequency_rad_s": natural,
        "cp_damping_ratio": -pole_real / natural,
    }
