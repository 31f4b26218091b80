"""Reads a spreadsheet with one row per question as a dataset."""
