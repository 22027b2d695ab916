"""The reasons to refuse a table. A fault's path is the entry's index, and then its keys."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from hardpoint import BadValue, HardpointError, PluginHandle, suggest
from hardpoint_plugins.milestones.conditions import Path, parts_of
from hardpoint_plugins.milestones.needs import listed
from hardpoint_plugins.milestones.records import Condition, Entry
from hardpoint_plugins.milestones.timeline import Table, Timeline
from hardpoint_plugins.world import World

MAX_ENTRIES = 10_000
MOST_CONDITIONS = 2_000
"""In all tables together, so that their stamps fit in one packet."""
_NAMING_KEYS = {
    "unit": "unit", "unit_dead": "unit", "group_dead": "group",
    "in_zone": "zone", "event": "event", "after": "milestone",
}  # fmt: skip
Known = dict[str, set[str]]


class Faults:
    def __init__(self, hp: PluginHandle, timeline: Timeline) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._timeline = timeline
        self._at_start = self._in_world()

    def of(self, owner: str, table: Table, check_world: bool) -> Iterator[BadValue]:
        """Without `check_world`, any name of a unit, a group or a zone passes."""
        if len(table) > MAX_ENTRIES:
            yield BadValue(f"has more than {MAX_ENTRIES:,} entries")
            return
        tables = self._timeline.tables
        taken = {entry.name: other for other in tables if other != owner for entry in tables[other]}
        others = [entry for other in tables if other != owner for entry in tables[other]]
        if sum(entry.when is not None for entry in (*others, *table)) > MOST_CONDITIONS:
            yield BadValue(f"brings the mission to more than {MOST_CONDITIONS:,} entries with a `when`")
        known = self._known(others, tables.get(owner, ())) if table else {}
        known["milestone"] = {entry.name for entry in (*others, *table)}
        for index, entry in enumerate(table):
            if entry.name in taken:
                where = "earlier in this table" if taken[entry.name] == owner else f"in {taken[entry.name]}'s table"
                yield BadValue(f"repeats '{entry.name}', which is {where}; give each its own name", index, "name")
            taken[entry.name] = owner
            if entry.at is not None and not 0 <= entry.at <= 1e9:
                yield BadValue(f"of '{entry.name}' is {entry.at:g}; give seconds from 0 up", index, "at")
            yield from self._unknown(entry, index, _named_by_condition(entry), known, check_world)
            _learn_spawns(known, entry)
            yield from self._unknown(entry, index, _named_by_actions(entry), known, check_world)
        yield from _circle(table, others)

    def _unknown(
        self, entry: Entry, index: int, named: Iterator[tuple[str, str, Path]], known: Known, check_world: bool
    ) -> Iterator[BadValue]:
        for kind, name, path in named:
            if kind == "event":
                try:
                    self._hp.on(name, print).cancel()
                except HardpointError as error:
                    yield BadValue(f"of '{entry.name}' cannot be used: {str(error).rstrip('.')}", index, *path)
            elif name not in known[kind] and (kind == "milestone" or (check_world and not self._is_gone(kind, name))):
                nearest = suggest(name, known[kind]).rstrip(".")
                yield BadValue(f"of '{entry.name}' lists '{name}', which is no {kind}. {nearest}", index, *path)

    def _is_gone(self, kind: str, name: str) -> bool:
        """A table stays valid when one of its units has been sunk."""
        return self._world.is_dead(name) if kind == "unit" else kind == "group" and bool(self._world.group(name))

    def _known(self, others: list[Entry], replaced: Table) -> Known:
        known = self._in_world()
        for kind in ("unit", "group"):
            known[kind] |= self._at_start[kind]
        known["unit"].update(name for entry in (*others, *replaced) for name in entry.units)
        for entry in others:
            _learn_spawns(known, entry)
        return known

    def _in_world(self) -> Known:
        groups = self._world.groups()
        return {
            "unit": {name for group in groups for name in group.units},
            "group": {group.name for group in groups},
            "zone": {zone.name for zone in self._world.zones()},
        }


def _learn_spawns(known: Known, entry: Entry) -> None:
    for spec in listed(entry.spawn):
        known["unit"].add(spec.name)
        known["group"].add(spec.group or spec.name)


def _named_by_condition(entry: Entry) -> Iterator[tuple[str, str, Path]]:
    for part, path in parts_of(entry.when, ("when",)):
        for key, kind in _NAMING_KEYS.items():
            if isinstance(part, Condition) and (name := getattr(part, key)):
                yield kind, name, (*path, key)


def _named_by_actions(entry: Entry) -> Iterator[tuple[str, str, Path]]:
    yield from (("unit", name, ("units",)) for name in sorted(entry.units))
    yield from (("group", name, ("activate",)) for name in listed(entry.activate))
    yield from (("unit", spec.follows, ("spawn",)) for spec in listed(entry.spawn) if spec.follows)
    yield from (("unit", name, ("route", name)) for name in entry.route)
    yield from (("unit", name, ("remove",)) for name in listed(entry.remove))


def _circle(table: Table, others: list[Entry]) -> Iterator[BadValue]:
    after = {
        entry.name: [name for kind, name, _ in _named_by_condition(entry) if kind == "milestone"]
        for entry in (*table, *others)
    }
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        index = next(index for index, entry in enumerate(table) if entry.name in circle)
        problem = f"of '{table[index].name}' goes in a circle: {' after '.join(map(repr, circle))}. Drop one `after`"
        yield BadValue(problem, index, "when")
