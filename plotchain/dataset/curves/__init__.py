"""The geometry of whole curves. Only `axes` may be imported at start-up, since the others load numpy."""
