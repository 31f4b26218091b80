"""One module per family, each with `build(dice) -> Problem`."""

FAMILIES = (
    "bandpass_response",
    "bode_magnitude",
    "bode_phase",
    "fft_spectrum",
    "iv_diode",
    "iv_resistor",
    "pole_zero",
    "pump_curve",
    "sn_curve",
    "spectrogram",
    "step_response",
    "stress_strain",
    "time_waveform",
    "torque_speed",
    "transfer_characteristic",
)
