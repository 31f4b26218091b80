"""Reads the arguments that a model wrote. They are only ever data."""

from typing import Any

from plotchain._util.reading import describe, parse_object


class BadCall(Exception):
    """A mistake of the model's. The message goes back to it, so that it can mend the call."""


def read_arguments(written: str) -> dict[str, Any]:
    try:
        return parse_object(written.strip() or "{}")
    except ValueError as error:
        raise BadCall(f"The text of the arguments {describe(error)}.") from None
