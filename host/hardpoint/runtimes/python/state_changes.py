"""Finds what in a Python mod's `state` would come back as something else, since only plain data is kept."""

from collections import deque
from collections.abc import Mapping
from typing import Any

import msgspec

from hardpoint.core.errors import Item, Key, key_path
from hardpoint.core.values.plain import exact_scalar

_SCALARS = {str, int, float, bool, type(None)}


def state_changes(state: object) -> list[str]:
    """One warning for each kind of change, at the first key that has it. `state` is within its limits."""
    found: dict[object, str] = {}
    seen: dict[int, tuple[Key, ...]] = {}
    pending: deque[tuple[Any, tuple[Key, ...]]] = deque([(state, ("state",))])

    def note(value: object, plain: type, path: tuple[Key, ...], verb: str = "is") -> None:
        if (kind := type(value)) is not plain and kind not in found:
            found[kind] = (
                f"{key_path(path)} {verb} a Python {kind.__name__}, which a reload or restart turns into a plain "
                f"{plain.__name__}. Keep a plain {plain.__name__} there, or convert it back in on_start."
            )

    while pending:
        value, path = pending.popleft()
        if not isinstance(value, dict | list | tuple | Mapping | msgspec.Struct):
            note(value, type(exact_scalar(value)), path)
            continue
        if isinstance(value, dict | list) and (first := seen.setdefault(id(value), path)) is not path:
            found.setdefault(
                "shared",
                f"{key_path(path)} and {key_path(first)} are one object, which a reload or restart turns into two "
                "copies. Keep it in one place, and its key in the other.",
            )
            continue
        if isinstance(value, list | tuple):
            note(value, list, path)
            if not _SCALARS.issuperset(map(type, value)):
                pending += [(v, (*path, Item(i))) for i, v in enumerate(value) if type(v) not in _SCALARS]
            continue
        note(value, dict, path)
        items = msgspec.structs.asdict(value) if isinstance(value, msgspec.Struct) else value
        for key, item in items.items():
            if type(key) not in _SCALARS:
                note(key, type(exact_scalar(key)), path, "has as a key")
            if type(item) not in _SCALARS:
                pending.append((item, (*path, key)))
    return list(found.values())
