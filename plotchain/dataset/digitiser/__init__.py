"""Reads the projects that WebPlotDigitizer saves, as .tar or .json, from its versions 3 to 5."""
