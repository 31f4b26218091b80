"""Finds the cheapest model that is good enough, in rounds of growing samples."""
