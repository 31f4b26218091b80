"""Everything that only a run with paid calls needs. Replay imports none of it."""
