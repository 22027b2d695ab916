"""The Python side of the DCS scripting environment."""
