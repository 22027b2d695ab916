"""The process that computes views and serves clients, so that neither can slow a frame."""
