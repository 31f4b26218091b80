"""Turns the projects of a digitiser into pictures, curve files and a table."""
