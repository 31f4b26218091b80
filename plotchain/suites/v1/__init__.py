"""Suite v1. It is released, so nothing here may change an item or a pixel."""
