"""Suite v2: plots as engineers meet them, on a ladder of levels."""
