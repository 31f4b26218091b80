"""For each family of v1, the axis that a field is read along, and where on the other axis.

`v` holds a line's parameters and truths. A derived field has no position: its reads have.
"""

import math
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

Values = Mapping[str, Any]

_HALF_POWER_DB = 10 * math.log10(2)
_SETTLING_BAND = 0.05


class Position(NamedTuple):
    """An answer lies at `origin + unit * answer` along `axis`, and at `other` on the other axis."""

    axis: Literal["x", "y"]
    other: float
    origin: float = 0
    unit: float = 1


def _point(v: Values, x_field: str, y_field: str) -> dict[str, Position]:
    """Two fields that are the coordinates of one point."""
    return {x_field: Position("x", v[y_field]), y_field: Position("y", v[x_field])}


def _settled_output(v: Values) -> float:
    """The edge of the band that the last ripple crosses."""
    last_ripple = math.floor(math.log(_SETTLING_BAND) / math.log(v["percent_overshoot"] / 100))
    return float(v["gain"] * (1 + _SETTLING_BAND * (1 if last_ripple % 2 else -1)))


def _time_waveform(v: Values) -> dict[str, Position]:
    start, period, middle = v["delay_s"], v["cp_period_s"], v["vmin_v"] + v["vpp_v"] / 2
    return {
        "cp_period_s": Position("x", middle, origin=start),
        "cp_duty": Position("x", middle, origin=start, unit=period),
        "cp_vmax_v": Position("y", start + period * v["duty"] / 2),
        "cp_vmin_v": Position("y", start + period * (1 + v["duty"]) / 2),
    }


POSITIONS: dict[str, Callable[[Values], dict[str, Position]]] = {
    "bandpass_response": lambda v: {
        "resonance_hz": Position("x", v["peak_gain_db"]),
        "cp_f1_3db_hz": Position("x", v["peak_gain_db"] - _HALF_POWER_DB),
        "cp_f2_3db_hz": Position("x", v["peak_gain_db"] - _HALF_POWER_DB),
    },
    "bode_magnitude": lambda v: {
        **_point(v, "cutoff_hz", "cp_mag_at_fc_db"),
        "dc_gain_db": Position("y", v["x_limits"][0]),
        "cp_slope_db_per_decade": Position("y", 10 * v["cutoff_hz"], origin=v["dc_gain_db"]),
    },
    "bode_phase": lambda v: _point(v, "cutoff_hz", "cp_phase_deg_at_fc") | _point(v, "cp_fq_hz", "phase_deg_at_fq"),
    "fft_spectrum": lambda v: {
        **_point(v, "dominant_frequency_hz", "cp_dominant_amplitude_v"),
        **_point(v, "secondary_frequency_hz", "cp_secondary_amplitude_v"),
    },
    "iv_diode": lambda v: {
        **_point(v, "turn_on_voltage_v_at_target_i", "target_current_a"),
        **_point(v, "cp_voltage_v", "cp_current_a"),
    },
    "iv_resistor": lambda v: _point(v, "cp_voltage_v", "cp_current_a"),
    "pole_zero": lambda v: _point(v, "pole_real", "pole_imag") | _point(v, "zero_real", "zero_imag"),
    "pump_curve": lambda v: {
        **_point(v, "cp_qop_m3h", "head_at_qop_m"),
        "q_at_half_head_m3h": Position("x", v["cp_shutoff_head_m"] / 2),
        "cp_shutoff_head_m": Position("y", 0),
        "cp_qmax_m3h": Position("x", 0),
    },
    "sn_curve": lambda v: {
        **_point(v, "cp_knee_cycles", "endurance_limit_mpa"),
        "stress_at_1e5_mpa": Position("y", 1e5),
        "cp_stress_at_1e3_mpa": Position("y", 1e3),
    },
    "spectrogram": lambda v: _point(v, "switch_time_s", "f1_hz") | _point(v, "cp_duration_s", "f2_hz"),
    "step_response": lambda v: {
        **_point(v, "cp_peak_time_s", "cp_peak_value"),
        "settling_time_s": Position("x", _settled_output(v)),
        "steady_state": Position("y", v["x_limits"][1]),
    },
    "stress_strain": lambda v: {
        **_point(v, "cp_yield_strain", "yield_strength_mpa"),
        **_point(v, "cp_uts_strain", "uts_mpa"),
        "fracture_strain": Position("x", v["uts_mpa"] * (1 - v["necking_drop"])),
    },
    "time_waveform": _time_waveform,
    "torque_speed": lambda v: {
        **_point(v, "cp_speed_q_rpm", "cp_torque_at_speed_q_nm"),
        "stall_torque_nm": Position("y", 0),
        "no_load_speed_rpm": Position("x", 0),
    },
    "transfer_characteristic": lambda v: _point(v, "cp_vin_at_saturation", "saturation_v"),
}
