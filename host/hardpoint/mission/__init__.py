"""Mission files and the settings that they layer."""
