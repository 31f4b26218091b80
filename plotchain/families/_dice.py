"""The dice, under the name that added families import."""

from plotchain.suites.dice import Dice, between

__all__ = ["Dice", "between"]
