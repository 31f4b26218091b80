"""Tools that a model may call before it answers. Only a run that buys replies imports this."""
