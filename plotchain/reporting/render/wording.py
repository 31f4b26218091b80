"""How numbers and names are written, the same in every kind of output."""

from collections.abc import Iterable, Sequence

from plotchain._util.text import percent
from plotchain.reporting.relative_errors import RelativeErrors
from plotchain.reporting.schema import Change, Count, DatasetChanges, ErrorRatio, PairedTest, Rate

ERROR_BOUND = "9 in 10 answers are off by"
NO_IMAGE = "no-image"
# A command within a sentence, which pages and Markdown set as code.
COMMAND = r"`plotchain [\w ./=+~'@%,:()-]+`"
MISTAKE_WORDS = {
    "other_curve": "another curve",
    "other_axis": "the other axis",
    "unit_prefix": "another unit prefix",
    "sign": "the other sign",
    "full_turn": "the same angle, one full turn away",
    "swapped_axes": "x and y swapped",
    "short": "only part of the curve",
    "offset": "the right curve, shifted",
    "mark_count": "too few or too many marks",
}
_SMALLEST_SHARE = 1e-9  # Below this, an error is the rounding of floats.
_FEWEST_FOR_NINE_IN_TEN = 10
_STATUS_WORDS = {"truncated": "cut off", "error": "failed", "format": "unreadable format"}
_CAUSE_WORDS = {
    "missed": "any miss",
    "wrong_reads": "right on wrong reads",
    "checkpoint": "missed checkpoint",
    "guess": "wrong guess",
}


def shown_cause(cause: str, probe: str | None) -> str:
    """Without a picture nothing is read, so nothing is misread."""
    return "guess" if probe == NO_IMAGE and cause in ("perception", "reasoning", "both") else cause


def cause_word(cause: str) -> str:
    return _CAUSE_WORDS.get(cause, cause.replace("_", " "))


def error_size(error: float | None) -> str:
    if error is None:
        return "n/a"
    return f"{error:,.0f}" if error >= 100 else f"{error:.3g}" if error >= 0.1 else f"{round(error, 3):g}"


def bias(error: float | None) -> str:
    return "n/a" if error is None else f"{error:+z.2f}"


def first_few(names: Sequence[str], most: int | None) -> str:
    more = len(names) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {more:,} more" if more else "")


def dataset_changes(changes: DatasetChanges) -> str:
    return ", ".join(f"{number} {kind}" for kind, number in changes.items())


def status_word(status: str) -> str:
    return _STATUS_WORDS.get(status, status)


def fraction(rate: Rate) -> str:
    return f"{count(rate['passed'])}/{rate['total']}"


def count(number: Count) -> str:
    return str(number) if isinstance(number, int) else f"{number:.1f}"


def interval(rate: Rate) -> str:
    return " to ".join(map(percent, rate["ci95"])) if rate["ci95"] else "n/a"


def scale_name(scale: float) -> str:
    return f"{scale:g}" if scale >= 1 else f"1/{1 / scale:g}"


def options_named(settings: Iterable[str]) -> str:
    return ", ".join(f"--{name.replace('_', '-')}" for name in settings)


def error_ratio(errors: ErrorRatio, *, with_interval: bool = True) -> str:
    bound = ""
    if errors["medians_under_floor"] and errors["significant"]:
        bound = "at least " if errors["ratio"] > 1 else "at most "
    ends = f" ({' to '.join(map(_ratio, errors['ci95']))})" if errors["ci95"] and with_interval else ""
    return f"{bound}{_ratio(errors['ratio'])} times{ends}"


def floor_note(errors: ErrorRatio) -> str:
    """The ratio cannot tell very small errors apart, so where there are many, the medians go with it."""
    medians = errors["medians_under_floor"]
    if not medians or not any(medians):
        return ""
    before, now = medians
    return f"; the median error went from {before:.2g} to {now:.2g} tolerances"


def confidence(test: PairedTest) -> str:
    return f"{100 * test['confidence']:.3g}%"


def _ratio(ratio: float) -> str:
    """A large ratio is known to two digits at best."""
    if ratio >= 10:
        return f"{float(f'{ratio:.2g}'):,.0f}"
    return f"{ratio:.2f}" if ratio >= 0.1 else f"{ratio:.2g}"


def flips(change: Change) -> str:
    return f"{count(change['lost'])} lost, {count(change['gained'])} gained"


def listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def share_off(share: float) -> str:
    """To two digits, as in 0.35% or 120%."""
    return f"{float(f'{100 * share:.2g}'):,.12g}%" if share >= _SMALLEST_SHARE else "0%"


def closeness(errors: RelativeErrors, whole: str = "the true value") -> str:
    median, p90 = share_off(errors["median"]), share_off(errors["p90"])
    if errors["answers"] < _FEWEST_FOR_NINE_IN_TEN:
        return f"the typical one is off by {median} of {whole}"
    if errors["p90"] < _SMALLEST_SHARE:
        return "at least nine in ten are exact"
    if errors["median"] < _SMALLEST_SHARE:
        return f"at least half are exact, and nine in ten are within {p90} of {whole}"
    return f"half are within {median} of {whole}, and nine in ten within {p90}"


def seconds(time: float | None) -> str:
    return "unknown" if time is None else f"{time:.2f} s"


def error_bound(numbers: RelativeErrors | None, curves: RelativeErrors | None) -> str:
    """What nine answers in ten stay within."""
    bounds = []
    if numbers:
        bounds.append(share_off(numbers["p90"]))
    if curves:
        bounds.append(f"{share_off(curves['p90'])} of the axes")
    return f"at most {' or '.join(bounds)}" if bounds else "n/a"
