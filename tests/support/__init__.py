"""What the tests and benchmarks share. Every reply made here is invented."""
