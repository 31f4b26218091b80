"""The kinds of value that an item can ask for. Each is a subclass of `Field`."""
