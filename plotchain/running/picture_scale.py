"""Vendors shrink a large picture, each in its own way. That is part of the model, but its user must know of it."""

from collections.abc import Sequence
from contextlib import suppress

from plotchain._util.errors import PlotChainError
from plotchain._util.text import counted
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.item import Item
from plotchain.models.names import Model
from plotchain.models.vision import picture_scale

# Down to this scale, the labels of an ordinary plot stay legible.
_LEAST_HARMLESS_SCALE = 0.75


def shrinking_note(model: Model, items: Sequence[Item], detail: str | None) -> str | None:
    scales = {}
    for item in {item.image_sha256: item for item in items}.values():
        with suppress(PlotChainError, ValueError):  # A picture that is gone is its own item's error.
            scale = picture_scale(model, *upright_size(item.read_image()), detail)
            if scale and scale < _LEAST_HARMLESS_SCALE:
                scales[item.id] = scale
    if not scales:
        return None
    smallest = min(scales, key=scales.__getitem__)
    return (
        f"the provider shrinks {counted(len(scales), 'picture')} on the way to the model: that of {smallest} to "
        f"about {scales[smallest]:.2f} of its width. Cropping to the plot keeps more detail"
    )
