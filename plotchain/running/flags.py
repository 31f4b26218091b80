"""The command-line options of a run, declared once for pytest and for argparse.

All values stay text here: `RunOptions` checks them, so that a bad one gets one line rather than a usage page.
"""

from collections.abc import Callable
from typing import Any

from plotchain.models.settings import DEFAULT_OUTPUT_CAP

DEFAULT_TIMEOUT_S = 300
DEFAULT_MAX_WAIT_S = 90

# Option, its value's name (None for a switch), help.
Flag = tuple[str, str | None, str]

SELECTING: tuple[Flag, ...] = (
    ("--suite", "NAME", "v1 (default) or v2"),
    ("--dataset", "PATH", "a folder, or a .csv, .tsv or .xlsx file, in place of a suite"),
    ("--family", "NAMES", "only these families, separated by commas"),
    ("--difficulty", "NAMES", "only these difficulties, separated by commas"),
    ("--shard", "I/N", "only part I of N, counted from 1"),
)
CALLING: tuple[Flag, ...] = (
    (
        "--model",
        "NAME",
        "gpt-..., claude-..., gemini-..., PROVIDER:NAME (openai, anthropic, gemini, compat, azure, bedrock, vertex), "
        "python:module:function, answers:FILE, reference or blind",
    ),
    ("--endpoint", "URL", "the provider's base URL"),
    ("--api-key-env", "VARIABLE", "the environment variable that holds the key"),
    ("--cassettes", "DIR", "default: cassettes"),
    ("--take", "NAME", "another recording of the same model"),
    ("--probe", "NAME", "no-image or given-checkpoints"),
    ("--repeats", "N", "ask each item N times"),
    ("--system", "FILE", "a system prompt"),
    ("--prompt-template", "FILE", "text to send around {prompt}"),
    ("--preprocess", "MODULE:FUNCTION", "takes an image's bytes and returns those to send"),
    ("--temperature", "T", "a number, or none to send none (default: 0)"),
    ("--max-output-tokens", "N", f"the output cap, thinking included (default: {DEFAULT_OUTPUT_CAP})"),
    ("--reasoning-effort", "LEVEL", "passed to the provider, such as low or high"),
    ("--image-detail", "LEVEL", "low, high, auto or original for OpenAI; low, medium or high for Gemini"),
    ("--structured-output", None, "have the provider enforce the JSON schema"),
    ("--extra", "FIELD=JSON", "another field of the request body; dots nest; may be repeated"),
    ("--concurrency", "N", "calls in flight (default: the number of workers; 8 for record)"),
    ("--call-timeout", "SECONDS", f"for one attempt (default: {DEFAULT_TIMEOUT_S})"),
    ("--max-wait", "SECONDS", f"how long to go on retrying one call (default: {DEFAULT_MAX_WAIT_S})"),
    ("--rpm", "N", "requests a minute, for the whole run"),
    ("--max-cost", "USD", "stop before this run spends more"),
    ("--price", "IN,OUT", "dollars per million input and output tokens"),
    ("--dry-run", None, "print the number of calls and their estimated cost, and make none"),
)
JUDGING: tuple[Flag, ...] = (
    ("--replay", None, "use cassettes only, never the network"),
    ("--policy", "NAME", "plotread (default), strict or a TOML file"),
    ("--report", "FILE", "default: reports/<model>.json; the page and the Markdown summary go beside it"),
    ("--no-page", None, "write no HTML page"),
    ("--baseline", "REPORT", "fail on a significant drop from this report"),
    ("--max-drop", "POINTS", "also fail if the item pass rate drops by more than this"),
    ("--min-pass-rate", "PERCENT", "fail if the item pass rate is below this"),
    ("--max-error-ratio", "R", "also fail if errors are over R times the baseline's, and significantly larger"),
    ("--allow-changed-function", None, "gate on recorded replies although the function's source has changed"),
)
ALL = SELECTING + CALLING + JUDGING
REPEATABLE = ("--family", "--difficulty", "--extra")


def declare(add: Callable[..., object], flags: tuple[Flag, ...]) -> None:
    for option, metavar, help_text in flags:
        kind: dict[str, Any] = {"action": "store_true"}
        if metavar:
            kind = {"action": "append" if option in REPEATABLE else "store", "metavar": metavar}
        add(option, dest=_destination(option), default=None, help=help_text, **kind)


def given(namespace: object) -> dict[str, Any]:
    """The options that the user gave, by their names."""
    values = {option: getattr(namespace, _destination(option), None) for option, _, _ in ALL}
    return {option: value for option, value in values.items() if value is not None}


def _destination(option: str) -> str:
    return "plotchain" + option[1:].replace("-", "_")
