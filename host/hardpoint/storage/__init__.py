"""The state of mods with `persist = true`, kept on disk."""
