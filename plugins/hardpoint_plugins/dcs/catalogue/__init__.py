"""What is known of the game's unit types and maps."""
