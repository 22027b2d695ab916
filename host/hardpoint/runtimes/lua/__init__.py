"""One sandboxed Lua state for each Lua mod."""
