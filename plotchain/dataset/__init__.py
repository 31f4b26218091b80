"""What is asked and what is right: items, and the files that hold them."""
