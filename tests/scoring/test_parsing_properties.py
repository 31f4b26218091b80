"""A known answer, dressed in combinations of the forms that the parser accepts."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from plotchain.scoring.parsing import parse_reply

UNITS = {"gain_db": "dB", "cutoff_hz": "Hz"}
DRAFT = '{"gain_db": 77777, "cutoff_hz": 88888}'
CONFIDENCE = '{"gain_db": 0.91234, "cutoff_hz": 0.71234}'
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)


def one_of(*forms):
    return st.sampled_from(forms)


answers = st.fixed_dictionaries(dict.fromkeys(UNITS, st.none() | st.integers(-(10**6), 10**6).map(lambda n: n / 100)))
spellings = one_of(
    str,
    str.upper,
    str.title,
    lambda key: f" {key}",
    *(lambda key, by=by: key.replace("_", by) for by in ("", " ", "\\_")),
)
quotes = one_of('"@"', "'@'", "“@”", "@", '**"@"**', '\\text{"@"}')
numerals = one_of(repr, "{:+.2f}".format, "{:.8e}".format, "{:,.2f}".format, lambda n: f"{n * 100:.0f} × 10^{{-2}}")
markups = one_of("@", '"@"', "**@**", "`@`", "$@$", "\\boxed{@}", "<b>@</b>", "<|begin_of_box|>@<|end_of_box|>")
wrappers = one_of("@", "@", '["@"]', '{"value": "@"}', '{"confidence": 0.5, "value": "@"}')
containers = one_of(
    "@",
    "[@]",
    f'{{"answer": @, "confidence": {CONFIDENCE}}}',
    f'{{"uncertainty": {CONFIDENCE}, "plot": @}}',
    f'{{"final": @, "draft": {DRAFT}}}',
)
frames = one_of("@", "```json\n@\n```", "\\[ \\boxed{@} \\]", "<answer>@</answer>", "It's {x: x > 0}, so\n@")
preludes = one_of(
    "",
    f"<think>{DRAFT}</think>",
    f"{DRAFT}◁/think▷",
    f"<|channel|>analysis<|message|>{DRAFT}<|end|><|start|>assistant<|channel|>final<|message|>",
    f"First guess: {DRAFT}\nOn a closer look:\n",
    f"{DRAFT}\n",
)
endings = one_of(
    "", "\nHope that helps!", f"\nConfidence: {CONFIDENCE}", '\n{"gain_db": <number or null>}', "<|im_end|>"
)


@st.composite
def members(draw, name, value, unit=None):
    text = draw(one_of("null", "None"))
    if value is not None:
        number = draw(numerals)(value).replace("-", draw(one_of("-", "−", "\u2011")))
        text = draw(one_of("", "~", "≈ ")) + number + (f" {unit}" if unit else draw(one_of("", f" {UNITS[name]}")))
    text = draw(markups).replace("@", text) if (wrapper := draw(wrappers)) == "@" else wrapper.replace("@", text)
    return draw(quotes).replace("@", draw(spellings)(name)) + draw(one_of(":", ": ", " \uff1a")) + text


@st.composite
def objects(draw, answer, unit=None):
    written = draw(st.permutations([draw(members(name, value, unit)) for name, value in answer.items()]))
    return "{" + draw(one_of(", ", ",\n", "\uff0c", ", // read\n")).join(written) + draw(one_of("}", ",}", "\n}"))


@st.composite
def replies(draw, answer, unit=None):
    if draw(st.integers(0, 4)):
        text = draw(containers).replace("@", draw(objects(answer, unit)))
    else:
        text = "\n".join(draw(objects({name: value}, unit)) for name, value in answer.items())
    text = draw(preludes) + draw(frames).replace("@", text) + draw(endings)
    return text if draw(st.integers(0, 4)) else json.dumps(text)


@seeded
@given(answers, st.data(), one_of(None, UNITS))
def test_a_dressed_answer_is_read_exactly(answer, data, units):
    parsed = parse_reply(data.draw(replies(answer)), UNITS, units=units)
    nulls = {name for name, value in answer.items() if value is None}
    assert (parsed.status, parsed.values, parsed.nulls, parsed.unreadable) == ("ok", answer, nulls, set())


@seeded
@given(st.data(), one_of("kHz", "mHz", "dBm", "k", "%", "to 20", "± 1"))
def test_a_dressed_number_in_another_unit_is_never_taken(data, unit):
    parsed = parse_reply(data.draw(replies({"gain_db": 18.5, "cutoff_hz": 1.25}, unit)), UNITS)
    assert (parsed.values, parsed.unreadable) == (dict.fromkeys(UNITS), set(UNITS))


@seeded
@given(answers, st.data())
def test_an_answer_that_breaks_off_gives_neither_itself_nor_the_draft(answer, data):
    text = data.draw(objects(answer))
    cut = data.draw(st.integers(1, len(text) - 1))
    assert parse_reply(f"{DRAFT}\nFinal: {text[:cut]}", UNITS).values == dict.fromkeys(UNITS)
