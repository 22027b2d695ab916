"""Reads a condition: its parts, and what it says in words."""

from collections.abc import Container, Hashable, Iterator, Mapping
from typing import Literal

from hardpoint_plugins.milestones.history import key_of
from hardpoint_plugins.milestones.records import Condition, Entry, When

Path = tuple[str | int, ...]
Outline = tuple[float | None, list[tuple[Path, str, str | None, float | None]]]
"""An entry's time and its condition's parts, as plain data: each one's words, and its `after` and `seconds`."""
Kind = Literal["all", "any", "none", "of", "in_zone", "unit_dead", "group_dead", "flag", "event", "after", "function"]
_JOINS: tuple[Kind, ...] = ("all", "any", "none", "of")
_KINDS: tuple[Kind, ...] = (*_JOINS, "in_zone", "unit_dead", "group_dead", "flag", "event", "after")
_NOTHING = Condition(flag="")


class Part:
    """A condition, or a condition within one."""

    def __init__(self, entry: Entry, when: When, path: Path = (), negated: bool = False) -> None:
        self.when, self.path, self.negated = when, path, negated
        self.condition = condition = when if isinstance(when, Condition) else _NOTHING
        self.kind = kind = _kind_of(when)
        joined = getattr(when, kind) if kind in _JOINS else ()
        self.parts = [Part(entry, each, (*path, kind, i), negated != (kind == "none")) for i, each in enumerate(joined)]
        self.name = "" if joined or kind == "function" else str(getattr(when, kind))
        """Of the zone, unit, group, flag, event or milestone."""
        self.least = {"all": len(joined), "any": 1, "of": int(condition.at_least or 0)}.get(kind, 0)
        self.most = 0 if kind == "none" else len(joined)
        """How many of its parts may hold."""
        self.has_clock: bool = bool(condition.for_seconds) or any(each.has_clock for each in self.parts)
        self.is_trigger = entry.again and not negated and kind in ("event", "after")
        """Each coming of it can set the milestone off."""
        named = self.name, condition.unit, condition.side, bounds_in_words(condition), event_in_words(condition)
        self._shape: str = f"{path} {kind} {named} {[each._shape for each in self.parts]}"
        self.key = self.key_under(entry.name)
        self.used_key = self.key + 1
        self.event_key = self.key if self.is_trigger else key_of(event_in_words(condition)) if kind == "event" else 0

    def key_under(self, name: str) -> int:
        """A save that changes only its seconds leaves it the same."""
        return key_of(f"{name} {self._shape}")

    def all_within(self) -> Iterator["Part"]:
        yield self
        for part in self.parts:
            yield from part.all_within()

    def admits(self, value: float) -> bool:
        """For a flag."""
        least, below, equals = self.condition.at_least, self.condition.below, self.condition.equals
        value = round(value, 9)  # ten times 0.1 is 1
        if least is None and below is None:
            return value != 0 if equals is None else value == equals
        return (least is None or value >= least) and (below is None or value < below)


def root_of(entry: Entry) -> Part | None:
    return Part(entry, entry.when) if entry.when else None


def leaves_of(root: Part | None) -> list[Part]:
    return [part for part in root.all_within() if not part.parts] if root else []


def repeats(entry: Entry) -> bool:
    return entry.again or entry.every is not None


def is_finished(entry: Entry, count: int) -> bool:
    return count >= (entry.times or count + 1 if repeats(entry) else 1)


def outline(entry: Entry) -> Outline:
    parts = [(p.path, in_words(p.when), p.condition.after, p.condition.seconds) for p in leaves_of(root_of(entry))]
    return entry.at, parts + [(("every",), str(entry.every), None, None)] * repeats(entry)


def likeness(outline: Outline, kept: Container[str]) -> Hashable:
    """What a save leaves the same when it renames every milestone but those `kept`. Functions are all alike."""
    at, parts = outline
    return at, tuple((path, seconds if after and after not in kept else words) for path, words, after, seconds in parts)


def waits_for(entry: Entry) -> str | None:
    if entry.when is None:
        return f"every {entry.every:g} s from {entry.at or 0:g} s" if entry.every else None
    pace = ", each time" if entry.again else f", every {entry.every:g} s" if entry.every else ""
    return in_words(entry.when) + (f", not before {entry.at:g} s" if entry.at else "") + pace


def in_words(when: When, nested: bool = False) -> str:
    if not isinstance(when, Condition):
        return "a mod's own test"
    lasting = f" for {when.for_seconds:g} s" if when.for_seconds else ""
    if joined := when.all or when.any or when.none or when.of:
        words = (" and " if when.all else ", " if when.of else " or ").join(in_words(each, True) for each in joined)
        if len(joined) > 1 and (nested or lasting or when.none or when.of):
            words = f"({words})"
        return ("not " if when.none else f"{when.at_least:g} of " if when.of else "") + words + lasting
    return _simple_in_words(when) + lasting


def event_in_words(when: Condition) -> str:
    return f"{when.event} with {fields_in_words(when.where)}" if when.where else str(when.event)


def fields_in_words(fields: Mapping[str, object]) -> str:
    return " and ".join(f"{name} = {as_text(value) or 'nothing'}" for name, value in sorted(fields.items()))


def bounds_in_words(when: Condition) -> str:
    bounds = {"at least ": when.at_least, "below ": when.below, "exactly ": when.equals}
    return " and ".join(word + as_text(value) for word, value in bounds.items() if value is not None)


def as_text(value: object) -> str:
    if isinstance(value, bool | None):
        return "" if value is None else str(value).lower()
    return f"{round(value, 9) + 0:.15g}" if isinstance(value, float) else str(value)


def _simple_in_words(when: Condition) -> str:
    if when.in_zone:
        return f"{when.unit or when.side} in {when.in_zone}"
    if when.after:
        return f"{when.seconds:g} s after {when.after}" if when.seconds else when.after
    if when.event:
        return f"the event {event_in_words(when)}"
    dead = when.unit_dead or when.group_dead
    return f"{dead} dead" if dead else f"the flag {when.flag} {bounds_in_words(when)}".rstrip()


def _kind_of(when: When) -> Kind:
    return next((kind for kind in _KINDS if getattr(when, kind, None) is not None), "function")
