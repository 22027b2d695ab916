"""`hardpoint mods`: installs, updates and rolls back other people's mods."""
