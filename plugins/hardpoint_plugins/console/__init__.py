"""The web console. The frame hands its outbox to a worker process, which computes views and serves clients."""
