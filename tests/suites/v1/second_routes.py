"""Each truth again, from the dataset line's parameters and by another route: simulation or dense sampling."""

import numpy as np
import pytest
from scipy import optimize, signal

from plotchain.suites.v1.drawing.frame import BOTTOM, TOP

DENSE = 20_001
HALF_POWER_DB = 10 * np.log10(2)


def step_response(gain, damping_ratio, natural_frequency_rad_s, x_limits, y_limits):
    natural = natural_frequency_rad_s
    times = np.linspace(0, x_limits[1], DENSE)
    residues, poles, _ = signal.residue([gain], [1, 2 * damping_ratio, 1, 0])
    output = (residues * np.exp(poles * natural * times[:, None])).sum(axis=1).real
    error = np.abs(output - gain)
    ripples = error[signal.argrelmax(error)]
    pixel = y_limits[1] / (TOP - BOTTOM)
    assert np.abs(ripples - 0.05 * gain).min() > 2.99 * pixel, "a ripple grazes the band"
    return {
        "percent_overshoot": 100 * (output.max() / gain - 1),
        "settling_time_s": times[error > 0.05 * gain][-1],
        "steady_state": residues[np.abs(poles).argmin()].real,
        "cp_peak_time_s": times[output.argmax()],
        "cp_peak_value": output.max(),
    }


def butterworth(order, cutoff):
    frequencies = cutoff * np.geomspace(1e-4, 1e4, DENSE)
    return frequencies, signal.freqs(*signal.butter(order, cutoff, analog=True), frequencies)[1]


def bode_magnitude(order, dc_gain_db, cutoff_hz, y_limits, **_):
    frequencies, response = butterworth(order, cutoff_hz)
    level = dc_gain_db + 20 * np.log10(np.abs(response))
    cutoff = np.interp(HALF_POWER_DB - level[0], -level, frequencies)
    pixel = (y_limits[1] - y_limits[0]) / (TOP - BOTTOM)
    for slip in (-3 * pixel, 3 * pixel):  # the curve is shallow here, so reading its height matters too
        assert np.interp(HALF_POWER_DB - level[0] + slip, -level, frequencies) == pytest.approx(cutoff, rel=0.08)
    return {
        "dc_gain_db": level[0],
        "cutoff_hz": cutoff,
        "cp_mag_at_fc_db": np.interp(cutoff, frequencies, level),
        "cp_slope_db_per_decade": np.gradient(level, np.log10(frequencies))[-1],
    }


def bode_phase(order, cutoff_hz, marked_frequency_hz, **_):
    frequencies, response = butterworth(order, cutoff_hz)
    phase = np.degrees(np.unwrap(np.angle(response)))
    return {
        "cutoff_hz": np.interp(-phase[-1] / 2, -phase, frequencies),
        "phase_deg_at_fq": np.interp(marked_frequency_hz, frequencies, phase),
        "cp_fq_hz": marked_frequency_hz,
        "cp_phase_deg_at_fc": np.interp(cutoff_hz, frequencies, phase),
    }


def bandpass_response(resonance_hz, q_factor, x_limits, **_):
    frequencies = np.linspace(*x_limits, DENSE)
    power = np.abs(signal.freqs([1, 0], [1, resonance_hz / q_factor, resonance_hz**2], frequencies)[1]) ** 2
    lower, upper = frequencies[power >= power.max() / 2][[0, -1]]
    peak = frequencies[power.argmax()]
    return {
        "resonance_hz": peak,
        "bandwidth_hz": upper - lower,
        "cp_f1_3db_hz": lower,
        "cp_f2_3db_hz": upper,
        "cp_q_factor": peak / (upper - lower),
    }


def time_waveform(shape, frequency_hz, vpp_v, vmin_v, duty, delay_s, x_limits, **_):
    times = np.linspace(*x_limits, 5 * DENSE)
    angle = 2 * np.pi * frequency_hz * (times - delay_s)
    waves = {"sine": np.sin, "square": lambda a: signal.square(a, duty), "triangle": lambda a: signal.sawtooth(a, 0.5)}
    wave = waves[shape](angle)
    volts = vmin_v + vpp_v * (wave + 1) / 2
    first, second = np.flatnonzero(np.diff((wave > 0).astype(int)) == 1)[:2]
    period = times[second] - times[first]
    return {
        "frequency_hz": 1 / period,
        "vpp_v": np.ptp(volts),
        "cp_period_s": period,
        "cp_vmax_v": volts.max(),
        "cp_vmin_v": volts.min(),
    } | ({"cp_duty": (wave[first:second] > 0).mean()} if shape == "square" else {})


def fft_spectrum(dominant_hz, dominant_v, secondary_hz, secondary_v, x_limits, **_):
    rate = 2 * x_limits[1]
    angles = 2 * np.pi * np.arange(2048) / rate
    samples = dominant_v * np.sin(dominant_hz * angles) + secondary_v * np.sin(secondary_hz * angles)
    frequencies, power = signal.periodogram(samples, rate, "hann", nfft=2**16, scaling="spectrum")
    second, first = sorted(signal.find_peaks(power)[0], key=power.__getitem__)[-2:]
    return {
        "dominant_frequency_hz": frequencies[first],
        "secondary_frequency_hz": frequencies[second],
        "cp_dominant_amplitude_v": np.sqrt(2 * power[first]),
        "cp_secondary_amplitude_v": np.sqrt(2 * power[second]),
        "cp_peak_ratio": np.sqrt(power[first] / power[second]),
    }


def spectrogram(f1_hz, f2_hz, switch_time_s, duration_s, sample_rate_hz, x_limits, **_):
    times = np.arange(0, x_limits[1], 1 / sample_rate_hz)
    cycles = np.cumsum(np.where(times < switch_time_s, f1_hz, f2_hz)) / sample_rate_hz
    analytic = signal.hilbert(np.sin(2 * np.pi * cycles) * (times < duration_s))
    end = np.flatnonzero(np.abs(analytic) > 0.7)[-1]
    pitch = np.diff(np.unwrap(np.angle(analytic[:end]))) * sample_rate_hz / (2 * np.pi)
    first, second = np.median(pitch[100:500]), np.median(pitch[-500:-100])
    switch = (np.abs(pitch - first) < np.abs(pitch - second)).sum() / sample_rate_hz
    return {"f1_hz": first, "f2_hz": second, "switch_time_s": switch, "cp_duration_s": times[end]}


def iv_resistor(resistance_ohm, marked_voltage_v, x_limits, **_):
    volts = np.linspace(*x_limits)
    amps = volts / resistance_ohm
    return {
        "resistance_ohm": np.polyfit(amps, volts, 1)[0],
        "cp_voltage_v": marked_voltage_v,
        "cp_current_a": np.interp(marked_voltage_v, volts, amps),
    }


def iv_diode(saturation_current_a, ideality, series_resistance_ohm, target_current_a, marked_current_a, x_limits, **_):
    junction = np.linspace(*x_limits, DENSE)
    amps = saturation_current_a * np.expm1(junction / (ideality * 0.02585))
    target, marked = np.interp([target_current_a, marked_current_a], amps, junction + amps * series_resistance_ohm)
    return {
        "target_current_a": target_current_a,
        "turn_on_voltage_v_at_target_i": target,
        "cp_voltage_v": marked,
        "cp_current_a": marked_current_a,
    }


def transfer_characteristic(gain, saturation_v, x_limits, **_):
    inputs = np.linspace(*x_limits, DENSE)
    outputs = np.clip(gain * inputs, -saturation_v, saturation_v)
    return {
        "small_signal_gain": np.gradient(outputs, inputs)[DENSE // 2],
        "saturation_v": outputs.max(),
        "cp_vin_at_saturation": inputs[outputs.argmax()],
    }


def pole_zero(natural_frequency_rad_s, damping_ratio, zero_real, zero_imag, **_):
    natural = natural_frequency_rad_s
    numerator = [1, -2 * zero_real, zero_real**2 + zero_imag**2]
    zeros, poles, _ = signal.tf2zpk(numerator, [1, 2 * damping_ratio * natural, natural**2])
    zero, pole = max(zeros, key=np.imag), max(poles, key=np.imag)
    return {
        "pole_real": pole.real,
        "pole_imag": pole.imag,
        "zero_real": zero.real,
        "zero_imag": zero.imag,
        "cp_natural_frequency_rad_s": abs(pole),
        "cp_damping_ratio": -np.cos(np.angle(pole)),
    }


def stress_strain(modulus_mpa, uts_mpa, hardening_exponent, uniform_plastic_strain, fracture_strain, **_):
    plastic = np.linspace(0, 1.2 * uniform_plastic_strain, DENSE)
    shape = plastic**hardening_exponent * np.exp(-hardening_exponent * plastic / uniform_plastic_strain)
    stress = uts_mpa * shape / shape.max()
    strain = plastic + stress / modulus_mpa
    yield_strain = optimize.brentq(lambda e: np.interp(e, strain, stress) - modulus_mpa * (e - 0.002), 0.002, 0.1)
    assert strain[stress.argmax()] < fracture_strain
    return {
        "yield_strength_mpa": np.interp(yield_strain, strain, stress),
        "uts_mpa": stress.max(),
        "fracture_strain": fracture_strain,
        "cp_yield_strain": yield_strain,
        "cp_uts_strain": strain[stress.argmax()],
    }


def torque_speed(stall_torque_nm, no_load_speed_rpm, load_share, **_):
    line = np.polynomial.Polynomial([stall_torque_nm, -stall_torque_nm / no_load_speed_rpm])
    (speed,) = (line - load_share * stall_torque_nm).roots()
    return {
        "stall_torque_nm": line(0),
        "no_load_speed_rpm": line.roots()[0],
        "cp_speed_q_rpm": speed,
        "cp_torque_at_speed_q_nm": line(speed),
    }


def pump_curve(shutoff_head_m, qmax_m3h, exponent, qop_m3h, x_limits, **_):
    flows = np.linspace(*x_limits, DENSE)
    heads = shutoff_head_m - shutoff_head_m / qmax_m3h**exponent * flows**exponent
    return {
        "head_at_qop_m": np.interp(qop_m3h, flows, heads),
        "q_at_half_head_m3h": np.interp(-heads[0] / 2, -heads, flows),
        "cp_shutoff_head_m": heads[0],
        "cp_qmax_m3h": np.interp(0, -heads, flows),
        "cp_qop_m3h": qop_m3h,
    }


def sn_curve(stress_at_1e3_mpa, basquin_exponent, knee_cycles, x_limits, **_):
    decades = np.linspace(*np.log10(x_limits), DENSE)
    slopes = basquin_exponent * (decades < np.log10(knee_cycles))
    levels = np.cumsum(slopes) * (decades[1] - decades[0])
    stress = stress_at_1e3_mpa * 10 ** (levels - np.interp(3, decades, levels))
    return {
        "stress_at_1e5_mpa": np.interp(5, decades, stress),
        "endurance_limit_mpa": stress[-1],
        "cp_stress_at_1e3_mpa": np.interp(3, decades, stress),
        "cp_knee_cycles": 10 ** decades[stress.argmin()],
    }
