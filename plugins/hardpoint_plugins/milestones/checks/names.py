"""The names that a table's conditions and actions use, and those that its spawns and braces give."""

import re
from collections.abc import Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.entries.actions import listed, spawns_of
from hardpoint_plugins.milestones.entries.braces import BRACES, action_sets, is_flag
from hardpoint_plugins.milestones.entries.conditions import Path, leaves_of, root_of
from hardpoint_plugins.milestones.entries.events import field_types
from hardpoint_plugins.milestones.records import Entry

Use = tuple[str, str, Path]
"""A kind of thing, its name, and where the entry names it."""
_NAMING_KEYS = {
    "unit": "unit", "unit_dead": "unit", "group_dead": "group",
    "in_zone": "zone", "event": "event", "after": "milestone",
}  # fmt: skip


class InBraces:
    """What an entry's braces can name."""

    def __init__(self, hp: PluginHandle, entry: Entry) -> None:
        self.names, self.events, self.is_open = {"n"}, list[str](), False
        """It is open if it waits for a mod's event, which may have any fields."""
        for part in (each for each in leaves_of(root_of(entry)) if not each.negated):
            if part.kind == "event":
                fields = field_types(hp, part.name)
                self.names.update(fields or ())
                self.events.append(part.name)
                self.is_open |= fields is None
            elif part.kind in ("in_zone", "unit_dead", "group_dead"):
                self.names |= {"unit", "player"}

    def __contains__(self, name: str) -> bool:
        return name in self.names or is_flag(name) or self.is_open

    def pattern_of(self, text: str) -> str | None:
        """What it may become. None if it stays as it is."""
        pieces = BRACES.split(text)
        if not any(name in self for name in pieces[1::2]):
            return None
        pieces[1::2] = [r"\d+" if n == "n" else ".*" if n in self else re.escape(f"{{{n}}}") for n in pieces[1::2]]
        pieces[::2] = map(re.escape, pieces[::2])
        return re.sub(r"(\.\*)+", ".*", "".join(pieces))


class Known:
    def __init__(self, hp: PluginHandle, names: dict[str, set[str]]) -> None:
        self.names = names
        self._hp = hp
        self._patterns: dict[str, dict[str, str]] = {"unit": {}, "group": {}}

    def has(self, kind: str, name: str) -> bool:
        patterns = self._patterns.get(kind, {}).values()
        return name in self.names[kind] or any(re.fullmatch(each, name) for each in patterns)

    def as_written(self, kind: str) -> set[str]:
        return self.names[kind] | self._patterns.get(kind, {}).keys()

    def learn_spawns(self, entry: Entry) -> None:
        for spec in spawns_of(entry):
            for kind, name in (("unit", spec.name), ("group", spec.group or spec.name)):
                if "{" in name and (pattern := InBraces(self._hp, entry).pattern_of(name)):
                    self._patterns[kind][name] = pattern
                else:
                    self.names[kind].add(name)


def used_by_condition(entry: Entry) -> Iterator[Use]:
    for part in leaves_of(root_of(entry)):
        for key, kind in _NAMING_KEYS.items():
            if name := getattr(part.condition, key):
                yield kind, name, ("when", *part.path, key)


def used_by_actions(entry: Entry) -> Iterator[Use]:
    yield from (("unit", name, ("units",)) for name in sorted(entry.units))
    for actions, path in action_sets(entry):
        yield from (("group", name, (*path, "activate")) for name in listed(actions.activate))
        yield from (("unit", spec.follows, (*path, "spawn")) for spec in listed(actions.spawn) if spec.follows)
        yield from (("unit", name, (*path, "route", name)) for name in actions.route)
        yield from (("unit", name, (*path, "remove")) for name in listed(actions.remove))
