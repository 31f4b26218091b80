"""The report, its statistics and verdicts, and its forms for people."""
