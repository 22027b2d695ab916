"""The web console. The frame hands its news to a worker process, which computes views and serves clients."""
