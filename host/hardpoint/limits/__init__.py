"""Measuring mods, and stopping those that pass a limit."""
