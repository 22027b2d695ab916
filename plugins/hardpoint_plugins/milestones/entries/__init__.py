"""Reads an entry, with no run: its conditions, actions, braces and draws."""
