"""Carries the story over a restart."""
