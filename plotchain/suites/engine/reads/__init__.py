"""The kinds of value that can be asked. Each knows its truth, whether it is fair, and how to measure it back."""
