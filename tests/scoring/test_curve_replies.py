"""Curves as models write them."""

import json

import pytest

from plotchain.scoring.parsing import parse_reply

CURVE = ((0.1, 1500.0), (10.0, 250.0), (100.0, -0.002))
LISTED = "[[0.1, 1500], [10, 250], [100, -0.002]]"
AS_OBJECTS = '[{"x": 0.1, "y": 1500}, {"x": 10, "y": 250}, {"x": 100, "y": -0.002}]'
SIDE_BY_SIDE = '{"x": [0.1, 10, 100], "y": [1500, 250, -0.002]}'
TABLE = "| V | pF |\n|---|---|\n| 0.1 | 1500 |\n| 10 | 250 |\n| 100 | -0.002 |\n"


def parsed(text, names=("ciss",), numbers=()):
    return parse_reply(text, (*names, *numbers), units=dict.fromkeys(names, "pF"), curves=dict.fromkeys(names, "V"))


@pytest.mark.parametrize(
    "value",
    [
        LISTED,
        AS_OBJECTS,
        SIDE_BY_SIDE,
        json.dumps(LISTED),
        f"[{LISTED}]",
        f'{{"points": {AS_OBJECTS}, "x_unit": "V", "y_unit": "pF", "confidence": 0.9}}',
        "[[0.1,1500],[10,250],[100,-0.002],]",
        "[[0.1, 10, 100], [1500, 250, -0.002]]",
        "[(0.1, 1500), (10, 250), (100, -0.002)]",
        '["0.1, 1500", "10, 250", "100, -0.002"]',
        '[["0.1 V", "1.5e3 pF"], ["10V", "2.5×10²"], ["1E2", "−2e-3"]]',
        "[[.1, 1.5*10^3], // flat\n [10., 250], /* knee */ [+100, -0.002]]",
        '[{"y": 1500, "x": 0.1}, {"Y": 250, "X": 10}, {x: 100, y: -0.002, note: "end"}]',
        '[{"c_pf": 1500, "vds_v": 0.1}, {"c_pf": 250, "vds_v": 10}, {"c_pf": -0.002, "vds_v": 100}]',
        '{"voltage": [0.1, 10, 100], "capacitance": [1500, 250, -0.002]}',
    ],
)
@pytest.mark.parametrize("wrapping", ['{{"ciss": {}}}', 'Here it is.\n```json\n{{\n  "Ciss": {}\n}}\n```\nDone.'])
def test_every_layout_gives_the_same_points(wrapping, value):
    assert parsed(wrapping.format(value)).values == {"ciss": CURVE}


@pytest.mark.parametrize(
    "text",
    [
        LISTED,
        f"```json\n{AS_OBJECTS}\n```",
        SIDE_BY_SIDE,
        f'{{"points": {LISTED}}}',
        f'{{"curves": [{{"name": "ciss", "points": {LISTED}}}]}}',
        f"The points are:\n\n{TABLE}",
        "```csv\nx,y\n0.1,1500\n10,250\n100,-0.002\n```",
        "ciss = [\n  (0.1, 1500),\n  (10, 250),\n  (100, -0.002),\n]",
        f'<think>{{"ciss": [[1, 1], [2, 2]]}}</think>{{"ciss": {LISTED}}}',
        f'Draft: {{"ciss": [[1, 1], [2, 2]]}}\nFinal answer: {{"ciss": {LISTED}}}',
    ],
)
def test_the_only_curve_is_found_in_any_reply(text):
    assert parsed(text).values == {"ciss": CURVE}


def test_several_curves_without_an_object_go_by_their_headings():
    text = f"**ciss**\n{TABLE}\ncoss:\n[[1, 2],\n[3, 4]]\ncrss: null\npeak: 7"
    answer = parsed(text, ("ciss", "coss", "crss"), ("peak",))
    assert answer.values == {"ciss": CURVE, "coss": ((1, 2), (3, 4)), "crss": None, "peak": 7}
    assert answer.nulls == {"crss"}
    assert parsed(LISTED, ("ciss", "coss")).status == "unparsable"


@pytest.mark.parametrize("value", [LISTED, AS_OBJECTS, SIDE_BY_SIDE])
@pytest.mark.parametrize("wrapping", ["{}", '{{"ciss": {}}}', '```json\n{{"ciss": {}}}', "ciss: {}"])
def test_a_list_that_is_cut_off_anywhere_is_never_a_short_curve(wrapping, value):
    text = wrapping.format(value)
    for length in range(1, len(text)):
        answer = parsed(text[:length])
        assert answer.values == {"ciss": None}
        assert answer.status == "truncated" or "0.1" not in text[:length]


def test_a_reply_that_hit_the_cap_answers_nothing_even_if_it_is_whole():
    assert parse_reply(f'{{"ciss": {LISTED}}}', ["ciss"], "truncated", curves={"ciss": ""}).status == "truncated"


@pytest.mark.parametrize(
    "value",
    [
        "[[1, 2], [3, NaN]]",
        "[[1, 2], [Infinity, 4]]",
        "[[1, 2], [3, 1e999]]",
        "[[1, 2], [3, null]]",
        "[[1, 2], [3, true]]",
        "[[1, 2], [3]]",
        "[[1, 2], [3, 1,500], [4, 5]]",
        '[[1, "2 nF"], [3, "4 nF"]]',
        '{"x": [1, 2, 3], "y": [4, 5]}',
        '{"points": [[1, 2], [3, 4]], "x_unit": "mV"}',
        "[1, 2, 3, 4]",
        "12.5",
    ],
)
def test_a_curve_with_a_doubtful_point_is_unreadable(value):
    answer = parsed(f'{{"ciss": {value}, "peak": 7}}', numbers=("peak",))
    assert answer.unreadable == {"ciss"}
    assert answer.values == {"ciss": None, "peak": 7}


@pytest.mark.parametrize(
    "text", ["1, 2\n3, 4\n~5, 6\n", "1, 2\n3, 4\n...\n7, 8\n9, 10", "ciss: (1, 2), (3, 4),\nand on"]
)
def test_a_table_that_is_only_partly_read_gives_no_curve(text):
    assert parsed(text).values == {"ciss": None}


@pytest.mark.parametrize("value", ["null", "[]", '"null"', '{"points": null}'])
def test_no_points_mean_that_the_curve_is_not_shown(value):
    assert parsed(f'{{"ciss": {value}}}').nulls == {"ciss"}


def test_an_echo_of_the_template_is_no_answer():
    assert parsed(f'{{"ciss": {LISTED}}}\nThe form was {{"ciss": <[[x, y], ...] or null>}}').values == {"ciss": CURVE}


def test_thousands_of_points_are_all_read():
    points = [[number, number / 7] for number in range(5000)]
    assert parsed(f"Sure: {json.dumps({'ciss': points})}").values["ciss"] == tuple(map(tuple, points))
