"""The scale at which a model sees a picture, and the tokens that it bills."""

import pytest

from plotchain.models.names import Model
from plotchain.models.vision import picture_scale, picture_tokens

A4_AT_300_DPI = (2480, 3508)


@pytest.mark.parametrize(
    ("model", "detail", "scale"),
    [
        ("gpt-5.5", None, 1),
        ("gpt-5.5", "high", 0.54),
        ("gpt-5.4", None, 0.54),
        ("gpt-5.4", "original", 1),
        ("gpt-4.1", None, 0.31),
        ("gpt-4.1", "low", 0.15),
        ("compat:openai/gpt-4.1-2025-04-14", None, 0.31),
        ("bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0", None, 0.38),
        ("claude-opus-4-7", None, 0.66),
        ("gemini-3.8-flash", None, None),
        ("compat:local/vlm", None, None),
        ("python:mine:ask", None, None),
    ],
)
def test_the_scale_of_a_scanned_page(model, detail, scale):
    assert picture_scale(Model.parse(model), *A4_AT_300_DPI, detail) == pytest.approx(scale, abs=0.005)


@pytest.mark.parametrize(
    ("model", "size", "detail", "tokens"),
    [
        ("gpt-4o", (1024, 1024), None, 85 + 4 * 170),
        ("gpt-4o", (2048, 4096), None, 85 + 6 * 170),
        ("gpt-4o", (2048, 4096), "low", 85),
        ("gpt-4o-mini", (1024, 1024), None, 2833 + 4 * 5667),
        ("gpt-4.1-mini", (1024, 1024), None, round(32 * 32 * 1.62)),
        ("claude-sonnet-4-5", (1000, 1000), None, 36 * 36),
        ("claude-sonnet-4-5", A4_AT_300_DPI, None, 1568),
        ("gemini-2.5-pro", (960, 540), None, 6 * 258),
        ("gemini-3.8-flash", (960, 540), "low", 280),
        ("compat:local/vlm", (100_000, 1), None, 56),
    ],
)
def test_the_tokens_of_a_picture(model, size, detail, tokens):
    assert picture_tokens(Model.parse(model), *size, detail) == tokens
