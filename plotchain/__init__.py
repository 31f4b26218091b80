"""PlotChain: can this multimodal model read engineering plots?"""
