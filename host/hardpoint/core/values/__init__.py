"""What may cross between mods, and how it is checked."""
