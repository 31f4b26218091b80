import time

# When this process first imported PlotChain.
STARTED_AT = time.time()
