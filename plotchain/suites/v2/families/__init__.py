"""One module per family, each with `build(dice, level, sheet) -> Problem`. The suite finds them by their files."""
