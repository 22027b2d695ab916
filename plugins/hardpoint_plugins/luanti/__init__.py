"""A Luanti server, or any game with a bridge, as the world's source."""
