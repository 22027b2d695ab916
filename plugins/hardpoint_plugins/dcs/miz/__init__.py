"""Mission files, as the world and the scripts read them."""
