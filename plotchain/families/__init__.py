"""The plot families. Each module here without a leading underscore is one, and defines `build(dice) -> Problem`."""

import pkgutil
from collections.abc import Iterator
from itertools import product

SUITE = "v1"
# Released, so closed: a new family does not go in this list.
SUITE_FAMILIES = (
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


def family_names() -> list[str]:
    return sorted(module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_"))


def suite_name() -> str:
    """`v1`, or `v1+name` once a family is added, so that a wider suite never passes for the released one."""
    return "+".join([SUITE, *(name for name in family_names() if name not in SUITE_FAMILIES)])


def item_keys(per_family: int) -> Iterator[tuple[str, int]]:
    """The family and index of each item, in dataset order."""
    return product(family_names(), range(per_family))
