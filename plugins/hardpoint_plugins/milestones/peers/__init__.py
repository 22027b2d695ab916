"""Keeps the story in step with other hosts."""
