"""What installed packages add to Hardpoint."""

import functools
import sys
from importlib import metadata
from typing import Any

BUILT_IN = "hardpoint_plugins."


def entry_points(group: str) -> metadata.EntryPoints:
    found: metadata.EntryPoints = _all_entry_points(tuple(sys.path)).select(group=group)
    return found


def built_in_plugins() -> list[metadata.EntryPoint]:
    return [each for each in entry_points("hardpoint") if each.value.startswith(BUILT_IN)]


def has_others_plugins() -> bool:
    return len(built_in_plugins()) < len(entry_points("hardpoint"))


def version_of(entry: metadata.EntryPoint) -> str:
    return _version(entry.dist) if entry.dist else "0"


@functools.lru_cache(maxsize=1)
def _all_entry_points(path: tuple[str, ...]) -> Any:
    """A search reads a file of every package, so it is repeated only when the path has changed."""
    return metadata.entry_points()


@functools.cache
def _version(package: metadata.Distribution) -> str:
    return package.version
