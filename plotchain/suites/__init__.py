"""PlotChain's own plots: drawing them, and proving them sound."""
