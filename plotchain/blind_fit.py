"""`python -m plotchain.blind_fit [SUITE...]` fits the blind model's constants again."""

import sys

from plotchain.suites.blind import write_constants
from plotchain.suites.catalog import SUITES, suite_named

if __name__ == "__main__":
    for name in sys.argv[1:] or SUITES:
        write_constants(suite_named(name))
