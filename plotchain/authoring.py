"""What a family of plots is written with. docs/authoring.md describes it."""

from plotchain.suites.v2.api import *  # noqa: F403
from plotchain.suites.v2.api import __all__ as __all__
