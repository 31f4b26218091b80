"""Suite v2 as a value."""

from plotchain.suites.engine.suite import EngineSuite, families_in
from plotchain.suites.guessing import GuessingLimits

_PACKAGE = "plotchain.suites.v2"

V2 = EngineSuite(
    name="v2",
    package=_PACKAGE,
    families=families_in(_PACKAGE),
    guessing_limits=GuessingLimits(fields=0.15, items=0.03),
)
