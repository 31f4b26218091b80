"""How far each vendor scales a picture down, and how many tokens it bills for it.

These are estimates by the vendors' published rules, which no SDK holds.
"""

import math
import re
from dataclasses import dataclass, replace

from plotchain.models.names import Model

CHARACTERS_PER_TOKEN = 3.5


@dataclass(frozen=True)
class _Tiles:
    """OpenAI's older rule: fit 2,048 pixels, fit the short side to 768, and count squares of 512."""

    base_tokens: int
    tile_tokens: int
    long_side: int = 2048

    def scale(self, width: int, height: int) -> float:
        return min(1, self.long_side / max(width, height), 768 / min(width, height))

    def tokens(self, width: int, height: int) -> int:
        return self.base_tokens + self.tile_tokens * _squares(width, height, self.scale(width, height), 512)


@dataclass(frozen=True)
class _Patches:
    """The picture is scaled to fit a long side and a number of small squares."""

    patch_side: int
    most_patches: int
    long_side: int
    tokens_per_patch: float = 1

    def scale(self, width: int, height: int) -> float:
        by_area = self.patch_side * math.sqrt(self.most_patches / (width * height))
        return min(1, self.long_side / max(width, height), by_area)

    def tokens(self, width: int, height: int) -> int:
        patches = _squares(width, height, self.scale(width, height), self.patch_side)
        return round(min(patches, self.most_patches) * self.tokens_per_patch)


class _GeminiCrops:
    """Gemini 2: fit 3,072 pixels, and count crops whose side is two thirds of the short side."""

    def scale(self, width: int, height: int) -> float:
        return min(1, 3072 / max(width, height))

    def tokens(self, width: int, height: int) -> int:
        if max(width, height) <= 384:
            return 258
        scale = self.scale(width, height)
        crop_side = min(768, max(256, int(min(width, height) * scale / 1.5)))
        return 258 * _squares(width, height, scale, crop_side)


@dataclass(frozen=True)
class _FlatRate:
    """Every picture costs the same, and its scale is not published."""

    picture_tokens: int

    def scale(self, width: int, height: int) -> None:
        return None

    def tokens(self, width: int, height: int) -> int:
        return self.picture_tokens


_Rule = _Tiles | _Patches | _GeminiCrops | _FlatRate

_OPENAI_HIGH = _Patches(32, 2500, 2048, 1.2)
_OPENAI_ORIGINAL = _Patches(32, 10_000, 6000, 1.2)
_OLDER_CLAUDE = _Patches(28, 1568, 1568)
_LOW_DETAIL_SIDE = 512

# The first pattern that matches the start of `Model.family` counts. Dots are written as dashes there.
_RULES: dict[str, _Rule] = {
    r"gpt-4o-mini": _Tiles(2833, 5667),
    r"gpt-4-1-mini|gpt-5-mini": _Patches(32, 1536, 2048, 1.62),
    r"gpt-4-1-nano|gpt-5-nano": _Patches(32, 1536, 2048, 2.46),
    r"o4-mini": _Patches(32, 1536, 2048, 1.72),
    r"(chat)?gpt-4": _Tiles(85, 170),
    r"o[13]\b": _Tiles(75, 150),
    r"gpt-5-[23]\b|gpt-5-4-(mini|nano)": _Patches(32, 1536, 2048, 1.2),
    r"gpt-5-4\b": _OPENAI_HIGH,
    r"gpt-(5-[5-9]|[6-9])\b": _OPENAI_ORIGINAL,
    r"gpt-5\b": _Tiles(70, 140),
    r"claude-(3|[a-z]+-4(-[0-6])?$)": _OLDER_CLAUDE,
    r"claude-": _Patches(28, 4784, 2576),
    r"gemini-2": _GeminiCrops(),
    r"gemini-": _FlatRate(1120),
}
# The rules that --image-detail puts in the place of a model's own.
_RULES_AT_DETAIL: dict[tuple[str, str], _Rule] = {
    (r"gpt-5-4\b", "original"): _OPENAI_ORIGINAL,
    (r"gpt-(5-[5-9]|[6-9])\b", "high"): _OPENAI_HIGH,
    (r"gemini-2", "low"): _FlatRate(64),
    (r"gemini-2", "medium"): _FlatRate(256),
    (r"gemini-", "low"): _FlatRate(280),
    (r"gemini-", "medium"): _FlatRate(560),
}


def picture_tokens(model: Model, width: int, height: int, detail: str | None = None) -> int:
    """Estimates the input tokens of one picture. An unknown model is taken to be like most."""
    return (_rule(model, detail) or _OLDER_CLAUDE).tokens(width, height)


def picture_scale(model: Model, width: int, height: int, detail: str | None = None) -> float | None:
    """Returns the share of its width at which the model sees a picture: 1 for whole, and None if it is not known."""
    rule = _rule(model, detail)
    return rule.scale(width, height) if rule else None


def _rule(model: Model, detail: str | None) -> _Rule | None:
    pattern = next((pattern for pattern in _RULES if re.match(pattern, model.family.removeprefix("ft:"))), None)
    if pattern is None or model.service is None:
        return None
    if rule := _RULES_AT_DETAIL.get((pattern, detail or "")):
        return rule
    rule = _RULES[pattern]
    if detail == "low" and isinstance(rule, _Tiles):
        return replace(rule, tile_tokens=0, long_side=_LOW_DETAIL_SIDE)
    if detail == "low" and isinstance(rule, _Patches):
        return replace(rule, long_side=_LOW_DETAIL_SIDE)
    return rule


def _squares(width: int, height: int, scale: float, side: int) -> int:
    """Counts the squares that cover the scaled picture."""
    columns, rows = (math.ceil(max(1, round(length * scale)) / side) for length in (width, height))
    return columns * rows
