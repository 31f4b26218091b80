"""Keeps the pictures of a conversation within the vendors' limits. None can be taken back once it was sent."""

from plotchain.dataset.appearance import upright_size
from plotchain.models.names import Model
from plotchain.models.shrinking import smaller_picture
from plotchain.models.vision import picture_scale
from plotchain.running.tools.arguments import BadCall

# The least that any vendor allows, so that all models have the same room. Sizes are before base64 adds a third.
_MOST_PICTURES = 100
_MOST_BYTES = 14_000_000
_MOST_BYTES_OF_ONE = 3_700_000
# Anthropic takes more than 20 pictures only if none is larger than this.
_LONGEST_SIDE = 2000
_MOST_PICTURES_WITH_A_LARGE_ONE = 20

_NO_ROOM = "This conversation has no room for another picture. Answer from what you have seen."


class PictureAllowance:
    """`plot` is the picture that was sent with the question. If it had to be shrunk, no later one is larger."""

    def __init__(self, model: Model, plot: bytes, *, was_shrunk: bool) -> None:
        self._model = model
        plot_side = max(upright_size(plot)) if plot else 0
        self.side_limit = min(plot_side, _LONGEST_SIDE) if was_shrunk else _LONGEST_SIDE
        has_a_large_one = model.api == "messages" and plot_side > _LONGEST_SIDE
        self._pictures_left = (_MOST_PICTURES_WITH_A_LARGE_ONE if has_a_large_one else _MOST_PICTURES) - 1
        # A plot that passes the limit by itself has gone to a server with a higher one.
        self._bytes_left = _MOST_BYTES - len(plot) if len(plot) < _MOST_BYTES else _MOST_BYTES

    def check(self) -> None:
        if not self._pictures_left:
            raise BadCall(_NO_ROOM)

    def take(self, picture: bytes) -> bytes:
        """Returns the picture at a size that can be sent. Raises BadCall if there is no room for it."""
        self.check()
        fitted = self._fitted(picture)
        if len(fitted) > self._bytes_left:
            raise BadCall(_NO_ROOM)
        self._pictures_left -= 1
        self._bytes_left -= len(fitted)
        return fitted

    def _fitted(self, picture: bytes) -> bytes:
        size = upright_size(picture)
        side = self.side_limit
        if self._model.api == "messages":  # Under --image-detail=original, it rejects what it would scale down.
            side = min(side, round(max(size) * (picture_scale(self._model, *size) or 1)))
        fitted = picture
        smaller = None
        while max(size) > side or len(fitted) > _MOST_BYTES_OF_ONE:
            smaller = smaller_picture(picture, smaller, side)
            if smaller is None:
                break
            fitted, size = smaller
        return fitted
