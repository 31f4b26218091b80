"""The drawing engine: turns a family's module into items, each in a look, and proves them from their pixels."""
