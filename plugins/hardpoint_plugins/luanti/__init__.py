"""A Luanti server as the world's source."""
