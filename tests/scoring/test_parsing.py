import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plotchain._util import limits
from plotchain.scoring.parsing import parse_reply

FIELDS = ("a", "b")
ANSWER = '{"a": 1.5, "b": -2}'
seeded = settings(derandomize=True, database=None, deadline=None)
numbers = st.floats(allow_nan=False, allow_infinity=False)


@pytest.mark.parametrize(
    "reply",
    [
        f"```json\n{ANSWER}\n```",
        f"It's \\frac{{1}}{{2}} of the set {{x: x > 0}}, so:\n{ANSWER}\nHope that helps {{:-)",
        f'<think>maybe {{"a": 9, "b": 9}}</think>{ANSWER}',
        f'maybe {{"a": 9, "b": 9</think>\n{ANSWER}',
        f'{ANSWER}<think>or {{"a": 9}}</think>',
        f'Draft: {{"a": 9, "b": 9}}\nFinal: {ANSWER}',
        f'{ANSWER} as in {{"a": <number or null>, "b": <number or null>}}',
        f'{ANSWER} with {{"confidence": 0.9}}',
        '{"a": 1.5, // it\'s in Hz {roughly}\n /* "b": 9 */ "b": -2 # dB\n}',
        '{\n"a": 1.5  // Hz,\n"b": -2  // dB\n}',
        '{"a": 1.5, "b": -2,}',
        '{"a": 3/2, "b": "-4 / 2"}',
        'So {"a": "1.5", "b": " -2 "}',
        '{"a": +15e-1, "b": −2}',
        "{'a': 1.5, 'b': -2}",
        "{a: 1.5, b: -2}",
        f"{{{ANSWER}}}",
        f"[{ANSWER}]",
        'So {"final": {"a": 1.5}, "checkpoints": {"b": -2}}',
        'So {"a": 1.5, "b": -2, "first_try": {"a": 9}, "note": "a } and a \\" here"}',
    ],
)
def test_loose_replies_give_their_values(reply):
    parsed = parse_reply(reply, FIELDS)
    assert (parsed.status, parsed.values, parsed.strict_json) == ("ok", {"a": 1.5, "b": -2}, False)


@pytest.mark.parametrize(
    "value",
    [
        "true",
        "NaN",
        "Infinity",
        "-inf",
        "1e999",
        '"nan"',
        "null",
        "1/0",
        "[1, 2]",
        "1,200",
        '"1.2 kHz"',
        '"1,200"',
        "2 * 3",
        "1 200",
    ],
)
def test_what_is_no_number_spoils_only_its_own_field(value):
    assert parse_reply(f'{{"a": {value}, "b": 2}}', FIELDS).values == {"a": None, "b": 2}


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (" \n", "empty"),
        (f"<think>{ANSWER}</think>", "empty"),
        (f"<think>so {ANSWER}", "truncated"),
        (f'Draft {ANSWER} Final {{"a": 1.5, "b": 12', "truncated"),
        (f'Draft {ANSWER} Final {{"', "truncated"),
        (f'{{"answer": {ANSWER}, "why": "beca', "truncated"),
        ("a is 1.5 and b is -2", "unparsable"),
        ('{"other": 1}', "unparsable"),
        (f'Draft {ANSWER} Final ```{{"a": 7, "b": 1\n```', "unparsable"),
        ('{"a": 1, "b": ' + "[" * 100_000, "unparsable"),
        (ANSWER + " " * limits.REPLY_CHARACTERS, "unparsable"),
    ],
    ids=lambda value: value[:30],
)
def test_non_answers_give_no_value(reply, status):
    parsed = parse_reply(reply, FIELDS)
    assert (parsed.status, parsed.values) == (status, {"a": None, "b": None})


def test_nan_is_not_strict_json():
    assert not parse_reply('{"a": NaN, "b": 1}', FIELDS).strict_json


@seeded
@given(numbers, numbers, st.sampled_from([None, 2]))
def test_json_is_read_exactly_and_no_prefix_of_it_is(a, b, indent):
    reply = json.dumps({"a": a, "b": b}, indent=indent)
    parsed = parse_reply(reply, FIELDS)
    assert (parsed.values, parsed.strict_json) == ({"a": a, "b": b}, True)
    assert {parse_reply(reply[:end], FIELDS).status for end in range(1, len(reply))} == {"truncated"}


@seeded
@given(st.lists(st.sampled_from([*"{}[]\"':,/\\*#\n -1.e", '"a"', "<think>", "</think>"])).map("".join))
def test_any_text_gives_finite_numbers_or_none(reply):
    assert all(value is None or abs(value) < float("inf") for value in parse_reply(reply, FIELDS).values.values())


@pytest.mark.parametrize(
    "unit",
    [
        "{",
        '{"',
        '{"a":',
        '{"a": 1} ',
        "</think>",
        "{/*",
        "{'a",
        '{"a":[1,',
        '{\\"a\\":1}',
        "\\text{",
        "a: 1\n",
        "a:\n b:\n",
        "a=1, ",
        "| a | 1 |\n",
        'Range: {"a": 1} ',
    ],
)
def test_the_number_of_steps_grows_with_the_length_and_no_faster(unit):
    def steps(repeats):
        calls = []
        sys.setprofile(lambda *_: calls.append(None))
        parse_reply(unit * repeats, FIELDS)
        sys.setprofile(None)
        return len(calls)

    assert steps(2000) <= 10.5 * steps(200)
