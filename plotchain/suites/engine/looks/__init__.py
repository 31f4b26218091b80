"""How a plot is dressed: its style, what stands around it, and what a scanner or a camera does to it."""

LOOKS = ("textbook", "datasheet", "spreadsheet", "instrument", "scan", "photo")
