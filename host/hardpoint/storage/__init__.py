"""The data folder: saved states and their copies, checkpoints, and commands' requests."""
