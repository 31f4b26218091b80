"""What PlotChain knows about the release that came with the paper."""
