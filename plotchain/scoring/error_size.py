"""How far an answer is off, for a report that stores only the answer, the truth and what was allowed."""

from plotchain.dataset.fields.number import scaled_error

__all__ = ["scaled_error"]
