"""Chooses how to measure a plot from the fields that the prompt asks for."""

from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from plotchain.suites.v1.reference import characteristics, responses, signals
from plotchain.suites.v1.reference.picture import UnreadableError
from plotchain.suites.v1.reference.plot import Plot


class Method(NamedTuple):
    """An axis with a base unit may be labelled in a multiple of it, so its title has to be read."""

    measure: Callable[[Plot], dict[str, float]]
    x_unit: str | None = None
    y_unit: str | None = None


# Each by a field that no other kind of plot has.
_METHODS = {
    "bandwidth_hz": Method(responses.bandpass_response, "Hz"),
    "dc_gain_db": Method(responses.bode_magnitude, "Hz"),
    "phase_deg_at_fq": Method(responses.bode_phase, "Hz"),
    "pole_real": Method(responses.pole_zero),
    "percent_overshoot": Method(responses.step_response, "s"),
    "dominant_frequency_hz": Method(signals.fft_spectrum, "Hz", "V"),
    "switch_time_s": Method(signals.spectrogram, "s", "Hz"),
    "vpp_v": Method(signals.time_waveform, "s", "V"),
    "target_current_a": Method(characteristics.iv_diode, "V", "A"),
    "resistance_ohm": Method(characteristics.iv_resistor, "V", "A"),
    "head_at_qop_m": Method(characteristics.pump_curve),
    "endurance_limit_mpa": Method(characteristics.sn_curve),
    "yield_strength_mpa": Method(characteristics.stress_strain, "mm/mm"),
    "stall_torque_nm": Method(characteristics.torque_speed),
    "small_signal_gain": Method(characteristics.transfer_characteristic, "V", "V"),
}


def measure(image: bytes, asked: Collection[str]) -> dict[str, float]:
    """Empty if no method fits the question, or the picture is not the plot that the method expects."""
    method = next((method for field, method in _METHODS.items() if field in asked), None)
    if method is None:
        return {}
    try:
        # A picture of something else can divide by zero; that ends as a value that is not finite, or as an error.
        with np.errstate(all="ignore"):
            return method.measure(Plot(image, method.x_unit, method.y_unit))
    except (UnreadableError, ArithmeticError):
        return {}
