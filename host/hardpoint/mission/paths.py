"""Paths as people write them, often on Windows."""

import os
from pathlib import Path

# In a TOML string, the backslashes of "mods\test" and "maps\new" were read as control characters.
_BACKSLASHES = str.maketrans(
    {"\\": "/", "\t": "/t", "\n": "/n", "\r": "/r", "\b": "/b", "\f": "/f", "\x1b": "/e", "\0": "?"}
)


def from_setting(setting: str) -> Path:
    return Path(os.path.expanduser(setting.translate(_BACKSLASHES)))  # noqa: PTH111 (Path's version can raise)


def in_any_case(path: Path) -> Path:
    """The path itself, or one that differs only in case, as Windows would find it."""
    missing: list[str] = []
    found = path
    while not os.path.lexists(found) and found != found.parent:
        missing.append(found.name)
        found = found.parent
    for name in reversed(missing):
        match = next((each for each in names_in(found) if each.lower() == name.lower()), None)
        if match is None:
            return path
        found /= match
    return found


def names_in(folder: Path) -> list[str]:
    try:
        return sorted(entry.name for entry in folder.iterdir())
    except OSError:
        return []
