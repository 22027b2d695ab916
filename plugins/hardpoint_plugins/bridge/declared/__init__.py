"""A game's own calls and events, which a TOML file declares."""
