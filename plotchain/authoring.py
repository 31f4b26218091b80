"""What a family of plots is written with. docs/authoring.md describes it."""

from plotchain.suites.engine.api import *  # noqa: F403
from plotchain.suites.engine.api import __all__ as __all__
