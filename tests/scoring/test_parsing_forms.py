"""Made-up replies, kind by kind. The right answer is 18.5 dB and 1250 Hz, and the draft is 10 dB and 900 Hz."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from plotchain import load_dataset, score_reply
from plotchain._util.installation import frozen_suite
from plotchain.scoring.parsing import parse_reply
from tests.support.datasets import line, write_lines

RIGHT = {"gain_db": 18.5, "cutoff_hz": 1250}
OBJECTS = {
    "@A": json.dumps(RIGHT),
    "@D": '{"gain_db": 10, "cutoff_hz": 900}',
    "@C": '{"gain_db": 0.9, "cutoff_hz": 0.7}',
}
HERE = Path(__file__).parent
FORMS = [
    (expected, form)
    for section in (HERE / "reply_forms.txt").read_text(encoding="utf-8").split("\n== ")[1:]
    for expected, *forms in [section.strip().split("\n")]
    for form in forms
]


def outcome(reply, fields=tuple(RIGHT), units=None):
    parsed = parse_reply(reply, fields, units=units)
    marks = dict.fromkeys(parsed.nulls, "null") | dict.fromkeys(parsed.unreadable, "format")
    return parsed.values | marks if parsed.status == "ok" else parsed.status


@pytest.fixture(scope="module")
def item(tmp_path_factory):
    entry = line(ground_truth=RIGHT, tolerances=dict.fromkeys(RIGHT, (0.1, 0)), derivations=None)
    return load_dataset(write_lines(tmp_path_factory.mktemp("plots"), [entry]))[0]


@pytest.mark.parametrize("units", [{}, {"gain_db": "dB", "cutoff_hz": "Hz"}], ids=["suffix", "units"])
@pytest.mark.parametrize("case", json.loads((HERE / "replies.json").read_bytes()), ids=lambda case: case["kind"])
def test_known_replies_are_scored(item, case, units):
    score = score_reply(replace(item, units=units), case["reply"])
    fields = {name: field.cause if field.answer is None else field.answer for name, field in score.fields.items()}
    assert (fields if score.status == "ok" else score.status) == case["expected"]


def test_the_items_unit_outranks_the_name(item):
    score = score_reply(replace(item, units={"cutoff_hz": "kHz"}), '{"gain_db": 18.5, "cutoff_hz": "1250 Hz"}')
    assert score.fields["cutoff_hz"].cause == "format"


@pytest.mark.parametrize(("expected", "form"), FORMS)
def test_a_form_gives_the_result_that_heads_its_section(expected, form):
    if expected.startswith("value"):
        form = f'{{"gain_db": 18.5, "cutoff_hz": {form}}}'
    for mark, text in (OBJECTS | {"⏎": "\n"}).items():
        form = form.replace(mark, text)
    wanted = json.loads(expected.removeprefix("value"))
    assert outcome(form) == (
        wanted if wanted in ("empty", "truncated", "unparsable") else RIGHT | {"cutoff_hz": wanted}
    )


@pytest.mark.parametrize(
    ("field", "unit", "same", "others"),
    [
        ("offset", "mV", ["mV", "mv", "millivolts"], ["MV", "V", "µV", "m"]),
        ("offset_mv", None, ["mV"], ["MV", "V"]),
        ("uts_mpa", None, ["MPa", "mpa", "megapascals"], ["mPa", "GPa", "Pa"]),
        ("carrier_mhz", None, ["MHz"], ["mHz", "Hz"]),
        ("power_mw", None, [], ["mW", "MW"]),
        ("delay_us", None, ["µs", "μs", "us", "microseconds"], ["ms", "s"]),
        ("time_s", None, ["s", "sec", "seconds"], ["ms", "S", "min"]),
        ("resistance_ohm", "ohms", ["Ω", "\u2126", "Ohm", "\\Omega"], ["kΩ", "k"]),
        ("phase_deg_at_fq", None, ["°", "degrees", "^\\circ", "^{\\circ}"], ["rad", "°C"]),
        ("temperature_c", None, ["°C", "degrees Celsius", "℃"], ["°F", "K"]),
        ("percent_overshoot", None, ["%", "\\%", "per cent"], ["dB"]),
        ("duty", None, [], ["%", "k"]),
        ("slope_db_per_decade", None, ["dB/dec", "dB per decade"], ["dB", "dB/octave", "decade"]),
        ("speed_m_s", None, ["m/s", "m s^-1"], ["s", "ms", "km/h"]),
        ("omega_rad_s", None, ["rad/s", "rad·s⁻¹", "radians per second"], ["s", "Hz"]),
        ("pole", "1/s", ["1/s", "/s", "s^-1"], ["s"]),
        ("flow_m3h", None, ["m³/h", "m^3/h", "cubic meters per hour"], ["m³/s", "m/h"]),
        ("torque", "N·m", ["Nm", "N m", "N-m", "newton-metres"], ["nm", "kNm", "N/m"]),
        ("torque_nm", None, ["Nm", "N·m"], ["mm"]),
        ("speed_rpm", None, ["RPM", "rev/min"], ["rad/s"]),
        ("life", "cycles", ["cycles"], ["million cycles"]),
        ("f_min_hz", None, ["Hz"], ["min"]),
        ("Speed (km/h)", None, ["km/h"], ["m/s"]),
        ("频率", "赫兹", ["赫兹"], ["千赫"]),
    ],
)
def test_only_the_asked_unit_is_taken(field, unit, same, others):
    found = {
        written: outcome(json.dumps({field: f"25 {written}"}), [field], unit and {field: unit})[field]
        for written in same + others
    }
    assert found == dict.fromkeys(same, 25) | dict.fromkeys(others, "format")


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('{"t": 1, "T": 2}', {"t": 1, "T": 2}),
        ('{" T": 2}', {"t": None, "T": 2}),
        ('{"V_out": 1, "vout": 2}', {"v_out": 1, "vout": 2}),
        ('{"v out": 1}', {"v_out": "format", "vout": "format"}),
        ('{"x*": 1, "x": 2, "x\'": 3}', {"x*": 1, "x": 2, "x'": 3}),
        ('{"t_15": 1}', {"t_1.5": None, "t_15": 1}),
        ('{"t_15": 1, "b": 2}', {"t_1.5": None, "b": 2}),
        ('{"f": 1, "F": 2}', {"f": 1}),
        ('{"offset_MV": 1}', {"offset_mv": "format"}),
        ('{"offset_mV": 1, "utsMPa": 2}', {"offset_mv": 1, "uts_mpa": 2}),
        ('{"增益": 1, 频率: 2}', {"增益": 1, "频率": 2}),
        ('{"\\u03c9_n": 1, "GRO\u0308SSE": 2}', {"ω_n": 1, "größe": 2}),
        ('{"增益\uff08dB\uff09": 1}', {"增益\uff08dB\uff09": 1}),
        ('{"a-1": 1, "a\u20131": 2}', {"a-1": "format", "a\u20131": "format"}),
        ('Steady-state error:\n{"steady_error": 1}', {"steady_error": 1}),
        ('{"value": 1, "confidence": 0.9, "type": 2}', {"value": 1, "confidence": 0.9, "type": 2}),
        ('{"min": {"value": 1}, "max": {"value": 2}}', {"min": 1, "max": 2}),
    ],
)
def test_keys_find_their_own_field(reply, expected):
    assert outcome(f"So:\n{reply}", list(expected)) == expected


@pytest.mark.parametrize("written", ["N/A", "n/a", "NA", "N.A.", "N/D"])
def test_a_lone_not_available_is_an_answer_in_the_wrong_format(item, written):
    score = score_reply(item, json.dumps(dict.fromkeys(RIGHT, written)))
    assert score.status == "ok"
    assert {field.cause for field in score.fields.values()} == {"format"}
    assert outcome(json.dumps({"value": written}), ["value"], {"value": "V"}) == {"value": "format"}


def test_a_list_is_not_strict_json_and_may_answer_null():
    parsed = parse_reply("- gain_db: 18.5\n- cutoff_hz: null", RIGHT)
    assert not parsed.strict_json
    assert parsed.nulls == {"cutoff_hz"}


def test_the_plural_of_what_is_asked_for_marks_no_aside():
    reply = '{"phase_margin": 10}\nStability margins: {"phase_margin": 45}\nError margins: {"phase_margin": 2}'
    assert outcome(reply, ["phase_margin"]) == {"phase_margin": 45}


@pytest.mark.parametrize("heading", ["Stability margins:", "Temperature range:", "Pixel readings:"])
def test_no_heading_of_a_subject_fails_a_right_answer_to_a_bundled_plot(heading):
    for item in load_dataset(frozen_suite("v2"), verify=False).items[::7]:
        assert score_reply(item, f"{heading}\n{json.dumps(dict(item.truth))}").passed, item.id
