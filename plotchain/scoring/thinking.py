"""Removes a model's thinking from its reply, so that nothing it only considered is scored."""

import re

_WORD = r"(?:[a-z]{1,12}[:_|])?(?:think(?:ing)?|thoughts?|reasoning|scratch_?pad|inner_monologue)(?:_[a-z0-9_]{1,60})?"
_OPENS = (
    rf"<[| ]?(?!end_){_WORD}(?<!_end)(?:\s[^<>\n]{{0,80}}+(?<!/))?\|?>",
    rf"◁{_WORD}▷|\[(?-i:THINK(?:ING)?|THOUGHT|REASONING)\]|\[think\]",
    rf"<\|?(?:begin|start)_of_{_WORD}\|?>|<\|inner_prefix\|>|<unused94>",
    r"<\|channel\|?>\s{0,4}(?:analysis|thought|thinking)",
    r'<details type="reasoning"|```(?:think(?:ing)?|thought)\n',
    r"\A\s*+(?:Thinking\.\.\.\n(?=(?s:.*)done thinking)|Here is my thought process:|Here are my reasoning steps:)",
    r"\A(?-i:analysis(?=[A-Z]))",  # The channel's name is left where a server drops special tokens.
)
_CLOSES = (
    rf"<(?:[| ]?/ ?|/\|){_WORD}\s?\|?>|◁/{_WORD}▷|\[/{_WORD}\]",
    rf"<\|?end_(?:of_)?{_WORD}\|?>|<\|{_WORD}(?<=_end)\|>|<\|inner_suffix\|>|<unused95>|<channel\|>",
)
# Whatever came before one of these was not the answer.
_ANSWER_BEGINS = (
    r"<\|channel\|?>\s{0,4}final|assistantfinal|\[BEGIN FINAL RESPONSE\]|\.\.\.done thinking\.",
    r"<\|begin_of_solution\|>|<\|START_RESPONSE\|>",
)
# These also stand outside thinking, where they mean nothing.
_MAY_CLOSE = (r"<\|end\|>|</details>|```(?=\s|\Z)|Here is my response:",)
_KINDS = {"opens": _OPENS, "closes": _CLOSES, "answer": _ANSWER_BEGINS, "may_close": _MAY_CLOSE}
_MARKER = re.compile(
    r"(?:\A|(?=[<◁\[`]|\.\.|assi|Here))(?:"
    + "|".join(f"(?P<{kind}>{'|'.join(forms)})" for kind, forms in _KINDS.items())
    + ")",
    re.IGNORECASE,
)
_NAME = re.compile("details|```|thinking|think|thought|reasoning|scratch|monologue|$")
_STRING_BEFORE = re.compile(r'": ?"[^"\n]*+\Z')
_STRING_AFTER = re.compile(r'[^"\n{]{0,200}+"\s{0,9}[,}]')


def without_thinking(text: str) -> tuple[str, bool]:
    """The text outside thinking, and whether it ends inside."""
    kept: list[str] = []
    opened: list[str] = []
    position = 0
    for marker in _MARKER.finditer(text):
        kind, name = marker.lastgroup, _NAME.findall(marker[0].lower())[0]
        if _is_quoted(marker) or (kind == "may_close" and (not opened or (name and name not in opened))):
            continue
        if kind == "opens":
            if not opened:
                kept.append(text[position : marker.start()])
            if name not in opened:
                opened.append(name)
        elif kind == "answer" or not opened:
            # Some chat templates put the opening marker in the prompt.
            kept.clear()
            opened.clear()
        else:
            del opened[opened.index(name) if name in opened else -1 :]
        position = marker.end()
    return "".join([*kept, text[position:]]), bool(opened)


def _is_quoted(marker: re.Match[str]) -> bool:
    """Whether the marker is only spoken of: in quotation marks, or inside a JSON string."""
    text, (start, end) = marker.string, marker.span()
    before, after = text[start - 1 : start], text[end : end + 2]
    if before in ("`", '"') and after.startswith(before) and after != "``":
        return True
    return bool(_STRING_AFTER.match(text, end) and _STRING_BEFORE.search(text, max(start - 200, 0), start))
