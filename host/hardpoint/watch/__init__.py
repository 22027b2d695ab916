"""Noticing edits to mods and to the mission."""
