"""What made a recording's replies, and whether it is still what the run names."""
