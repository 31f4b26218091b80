"""The sheet that a family draws on. Places are in pixels from its bottom left, as in matplotlib."""
