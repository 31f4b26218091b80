"""What a response that holds no reply means: first by its structure and codes, and last by its wording."""
