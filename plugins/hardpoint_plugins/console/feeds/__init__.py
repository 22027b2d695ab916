"""What the frame gathers for the worker."""
