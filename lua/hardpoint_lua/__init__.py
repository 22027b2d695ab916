"""All shipped Lua, as files to read with `importlib.resources`."""
