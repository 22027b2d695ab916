"""Tells people what the story waits for, and what leads to what."""
