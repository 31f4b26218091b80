"""Completes the authors' dataset lines with the tolerances that their scorer applied, and with derivations."""

import csv
from functools import cache
from importlib.resources import files
from typing import Any

from plotchain._util.text import quoted
from plotchain.dataset import formulas

_DERIVATIONS = {
    "bandpass_response": {"bandwidth_hz": "cp_f2_3db_hz - cp_f1_3db_hz"},
    "iv_resistor": {"resistance_ohm": "cp_slope_ohm"},
    "step_response": {"percent_overshoot": "100 * (cp_peak_value - steady_state) / steady_state"},
    "time_waveform": {"frequency_hz": "1 / cp_period_s", "vpp_v": "cp_vmax_v - cp_vmin_v"},
    "transfer_characteristic": {"small_signal_gain": "saturation_v / cp_vin_at_saturation"},
}


def completed(line: dict[str, Any], prompt: str | None) -> dict[str, Any]:
    """Raises ValueError for a field that the paper has no tolerance for."""
    family, truth = str(line.get("type")), line.get("ground_truth")
    if not isinstance(truth, dict):
        raise ValueError('"ground_truth" is missing')
    tolerances: dict[str, dict[str, list[float]]] = {"plotread": {}, "strict": {}}
    for name in truth:
        row = _tolerance_table().get((family, name))
        if row is None:
            raise ValueError(f"the paper has no tolerance for {quoted(name)} of {quoted(family)}, and none is guessed")
        for policy, table in tolerances.items():
            table[name] = [float(row[f"{policy}_abs"]), float(row[f"{policy}_rel"])]
    derivations = {
        name: formula
        for name, formula in _DERIVATIONS.get(family, {}).items()
        if {name, *formulas.inputs(formula)} <= truth.keys()
    }
    return line | {"prompt": prompt, "tolerances": tolerances, "derivations": derivations, "comparison": "raw_floats"}


@cache
def _tolerance_table() -> dict[tuple[str, str], dict[str, str]]:
    rows = csv.DictReader(files("plotchain.paper").joinpath("tolerances.csv").read_text().splitlines())
    return {(row["family"], row["field"]): row for row in rows}
