"""How far an answer is off, in units of what is allowed."""

# Stands for any larger error, so that a report never holds an infinity.
LARGEST_ERROR = 1e6


def scaled_error(answer: float | None, truth: float | None, allowed: tuple[float, float] | None) -> float | None:
    """0 is exact, and 1 or -1 the limit. It follows from what every report stores, the first release's too."""
    if answer is None or truth is None or allowed is None:
        return None
    if answer == truth:
        return 0.0
    margin = allowed[1] / 2 - allowed[0] / 2
    if abs(answer - truth) >= LARGEST_ERROR * margin:  # Any miss of a field that must be exact, too.
        return LARGEST_ERROR if answer > truth else -LARGEST_ERROR
    return (answer - truth) / margin
