"""Buying replies. One process makes all the calls of a run, and its threads share what is here."""
