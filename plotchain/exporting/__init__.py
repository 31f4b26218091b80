"""Writes datasets and reports in the forms that other tools read."""
