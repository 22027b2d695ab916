"""The default source. It runs the mission's own units, and beside a recording or a game, those that mods add."""
