"""One module for each family of the suite `curves`."""
