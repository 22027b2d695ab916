"""Python mods, served from memory."""
