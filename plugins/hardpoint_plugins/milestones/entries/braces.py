"""Fills in the braces in a milestone's texts and names. What is put in is never read again, so it stays text."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from msgspec.structs import replace

from hardpoint_plugins.milestones.entries.conditions import Path, as_text
from hardpoint_plugins.milestones.records import Actions, Entry, Fields

BRACES = re.compile(r"\{([^{}]+)\}")
FLAG = "flag."
_Change = Callable[[str], str]
_PLACES: dict[str, tuple[str, ...]] = {
    "message": ("text", "player"), "panel": ("text", "player"), "sound": ("player",),
    "spawn": ("name", "group", "follows"), "route": (), "remove": (), "call": (),
}  # fmt: skip
"""The actions that take braces, and where their records do."""


def filled(actions: Actions, values: Fields) -> Actions:
    def fill(text: str) -> str:
        return BRACES.sub(lambda found: as_text(values[found[1]]) if found[1] in values else found[0], text)

    return replace(actions, **{key: _changed(key, value, fill) for key in _PLACES if (value := getattr(actions, key))})


def named_in(actions: Actions) -> Iterator[tuple[str, str]]:
    """Each name in braces, and the key of its action."""
    for key in _PLACES:
        texts: list[str] = []
        _changed(key, getattr(actions, key), lambda text, note=texts.append: note(text) or text)  # type: ignore[misc]
        yield from ((name, key) for text in texts for name in BRACES.findall(text))


def is_flag(name: str) -> bool:
    return name.startswith(FLAG) and 0 < len(name.removeprefix(FLAG)) <= 200


def flags_named_in(actions: Actions) -> list[str]:
    return [name.removeprefix(FLAG) for name, _ in named_in(actions) if is_flag(name)]


def action_sets(entry: Entry) -> Iterator[tuple[Actions, Path]]:
    yield entry, ()
    yield from ((choice, ("one_of", index)) for index, choice in enumerate(entry.one_of))


def _changed(key: str, value: Any, change: _Change) -> Any:
    if isinstance(value, str):
        return change(value)
    if isinstance(value, tuple | list):
        return tuple(_changed(key, each, change) for each in value)
    if isinstance(value, dict):
        if key == "route":
            return {change(unit): waypoints for unit, waypoints in value.items()}
        return {name: _changed(key, each, change) for name, each in value.items()}
    texts = {field: change(text) for field in _PLACES[key] if (text := getattr(value, field, None))}
    return replace(value, **texts) if texts else value
