"""The tools of a run, and what comes of calling them on one item's picture."""

from collections.abc import Callable
from functools import partial

from plotchain._util.text import clip, quoted
from plotchain.dataset.appearance import upright_size
from plotchain.dataset.boxes import Box
from plotchain.dataset.image_pixels import enlarged
from plotchain.dataset.item import Item
from plotchain.models.messages import Tool, ToolCall, ToolResult
from plotchain.models.providers.base import Call
from plotchain.models.redaction import redact_reply
from plotchain.models.trace import ZOOM
from plotchain.running.options import RunOptions, tool_name
from plotchain.running.tools import zoom
from plotchain.running.tools.arguments import BadCall, read_arguments
from plotchain.running.tools.own import OwnTool
from plotchain.running.tools.pictures import PictureAllowance

_MOST_CHARACTERS = 50_000
# Some servers reject an empty result.
_NO_TEXT = "(no text)"

# Gives what a user's tool returned before, or else runs the tool and stores that.
Remembered = Callable[[Callable[[], str | bytes]], str | bytes]


class Toolbox:
    """Making one imports the user's tools, and raises PlotChainError for one that cannot be used."""

    def __init__(self, options: RunOptions) -> None:
        targets = options.tooling.tools
        self.model = options.model
        self.max_turns = options.tooling.max_turns
        self.is_preprocessed = options.prompting.preprocess is not None
        self.own = {
            tool_name(target): OwnTool(target, options.tool_functions.get(target))
            for target in targets
            if target != ZOOM
        }
        self._has_zoom = ZOOM in targets

    def declarations(self, picture: bytes) -> tuple[Tool, ...]:
        """They must be the same when a conversation resumes, and a user's function may then make another picture."""
        own = tuple(tool.declaration for tool in self.own.values())
        if not self._has_zoom:
            return own
        size = upright_size(picture) if picture and not self.is_preprocessed else None
        return (zoom.declaration(size), *own)


class Workbench:
    """The tools at work on one conversation. `question` has the picture as the model was sent it."""

    def __init__(self, toolbox: Toolbox, item: Item, question: Call, *, was_shrunk: bool) -> None:
        self._toolbox = toolbox
        self._item = item
        self._question = question
        self._room = PictureAllowance(toolbox.model, question.image, was_shrunk=was_shrunk)

    def result_of(self, call: ToolCall, remembered: Remembered) -> ToolResult:
        """A mistake of the model's is a result too. Raises CallFailed if a user's tool crashes."""
        try:
            return self._result_of(call, remembered)
        except BadCall as mistake:
            return ToolResult(call, str(mistake), is_error=True)

    def _result_of(self, call: ToolCall, remembered: Remembered) -> ToolResult:
        names = [tool.name for tool in self._question.tools]
        if call.name not in names:
            raise BadCall(f"There is no tool {quoted(call.name)}. The tools are: {', '.join(names)}.")
        if call.name not in self._toolbox.own:
            return self._zoom(call)
        content = remembered(partial(self._run_own, call))
        return ToolResult(call, content if isinstance(content, str) else self._room.take(content))

    def _zoom(self, call: ToolCall) -> ToolResult:
        if not self._question.image:
            raise BadCall("There is no picture to zoom into.")
        self._room.check()
        seen_size = upright_size(self._question.image)
        part, caption = zoom.zoom(read_arguments(call.arguments), seen_size, self._cut, self._room.side_limit)
        return ToolResult(call, self._room.take(part), caption=caption)

    def _run_own(self, call: ToolCall) -> str | bytes:
        question = self._question
        content = self._toolbox.own[call.name].run(question.image, read_arguments(call.arguments))
        if isinstance(content, bytes):
            return content
        text = redact_reply(content, question.prompt, ()).encode(errors="backslashreplace").decode()
        return clip(text, _MOST_CHARACTERS) if text.strip() else _NO_TEXT

    def _cut(self, box: Box, longest_side: int) -> bytes:
        if self._toolbox.is_preprocessed:
            # The item's own picture may be laid out otherwise, and would show what the user's function took out.
            return enlarged(self._question.image, box, longest_side)
        return self._item.read_detail(box, longest_side)
