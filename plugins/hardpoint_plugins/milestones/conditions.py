"""Reads a condition: its parts, and what it says in words."""

from collections.abc import Container, Hashable, Iterator

from hardpoint_plugins.milestones.records import Condition, Entry, When

Path = tuple[str | int, ...]
Outline = tuple[float | None, list[tuple[Path, str, str | None, float | None]]]
"""An entry's time and its condition's parts, as plain data: each one's words, and its `after` and `seconds`."""


def parts_of(when: When | None, path: Path = ()) -> Iterator[tuple[When, Path]]:
    """Each simple condition and function within it, with the keys that lead there."""
    if isinstance(when, Condition) and (joined := when.all or when.any):
        for index, part in enumerate(joined):
            yield from parts_of(part, (*path, "all" if when.all else "any", index))
    elif when:
        yield when, path


def outline(entry: Entry) -> Outline:
    return entry.at, [
        (path, _in_words(part), *((part.after, part.seconds) if isinstance(part, Condition) else (None, None)))
        for part, path in parts_of(entry.when)
    ]


def likeness(outline: Outline, kept: Container[str]) -> Hashable:
    """What a save leaves the same when it renames every milestone but those `kept`. Functions are all alike."""
    at, parts = outline
    return at, tuple((path, seconds if after and after not in kept else words) for path, words, after, seconds in parts)


def waits_for(entry: Entry) -> str | None:
    if entry.when is None:
        return None
    return _in_words(entry.when) + (f", not before {entry.at:g} s" if entry.at else "")


def _in_words(when: When, nested: bool = False) -> str:
    if not isinstance(when, Condition):
        return "a mod's own test"
    if joined := when.all or when.any:
        words = (" and " if when.all else " or ").join(_in_words(part, nested=True) for part in joined)
        return f"({words})" if nested and len(joined) > 1 else words
    if when.in_zone:
        return f"{when.unit or when.side} in {when.in_zone}"
    if when.after:
        return f"{when.seconds:g} s after {when.after}" if when.seconds else when.after
    if when.event:
        return f"the event {when.event}"
    dead = when.unit_dead or when.group_dead
    return f"{dead} dead" if dead else f"the flag {when.flag}"
