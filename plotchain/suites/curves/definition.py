"""The suite `curves` as a value."""

from plotchain.suites.engine.suite import EngineSuite, families_in
from plotchain.suites.guessing import GuessingLimits

_PACKAGE = "plotchain.suites.curves"

CURVES = EngineSuite(
    name="curves",
    package=_PACKAGE,
    families=families_in(_PACKAGE),
    per_family=10,
    guessing_limits=GuessingLimits(fields=0.15, items=0.03),
)
