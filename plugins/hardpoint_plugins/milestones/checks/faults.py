"""The reasons to refuse a table. A fault's path is the entry's index, and then its keys."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from hardpoint import BadValue, HardpointError, PluginHandle, convert, suggest
from hardpoint_plugins.milestones.checks.earliest_times import EarliestTimes
from hardpoint_plugins.milestones.checks.names import InBraces, Known, Use, used_by_actions, used_by_condition
from hardpoint_plugins.milestones.entries.actions import counters_of, declared_calls
from hardpoint_plugins.milestones.entries.braces import BRACES, action_sets
from hardpoint_plugins.milestones.entries.calls import GameCalls, arguments_for
from hardpoint_plugins.milestones.entries.conditions import leaves_of, repeats, root_of
from hardpoint_plugins.milestones.entries.events import field_types
from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.milestones.timeline import Table, Timeline
from hardpoint_plugins.world import World, WorldAccess

MAX_ENTRIES = 10_000
MOST_CONDITIONS, MOST_COUNTERS = 2_000, 1_000
"""In all tables together, so that what peers share of them fits in one packet."""


class Faults:
    def __init__(self, hp: PluginHandle, access: WorldAccess, timeline: Timeline, calls: GameCalls | None) -> None:
        self._hp, self._timeline, self._calls = hp, timeline, calls
        self._world: World = hp.use("world")
        self._knows_all_names = access.knows_all_names
        self._at_start = self._in_world()

    def of(self, owner: str, table: Table, check_world: bool = False) -> Iterator[BadValue]:
        """Where units come later, any name of a unit, a group or a zone passes, unless `check_world`."""
        check_world |= self._knows_all_names
        if len(table) > MAX_ENTRIES:
            yield BadValue(f"has more than {MAX_ENTRIES:,} entries")
            return
        if not table:
            return
        tables = self._timeline.tables
        taken = {entry.name: other for other in tables if other != owner for entry in tables[other]}
        others = [entry for other in tables if other != owner for entry in tables[other]]
        yield from _too_large([*others, *table])
        # A condition can wait for what any entry spawns. An action needs it to come first.
        ever, so_far = (self._known(others, table, tables.get(owner, ())) for _ in range(2))
        for entry in table:
            ever.learn_spawns(entry)
        for index, entry in enumerate(table):
            if entry.name in taken:
                where = "earlier in this table" if taken[entry.name] == owner else f"in {taken[entry.name]}'s table"
                yield BadValue(f"repeats '{entry.name}', which is {where}; give each its own name", index, "name")
            taken[entry.name] = owner
            if entry.at is not None and not 0 <= entry.at <= 1e9:
                yield BadValue(f"of '{entry.name}' is {entry.at:g}; give seconds from 0 up", index, "at")
            so_far.learn_spawns(entry)
            faults = (
                *self._unknown(entry, used_by_condition(entry), ever, check_world),
                *self._unknown(
                    entry, used_by_actions(entry), ever if entry.when or repeats(entry) else so_far, check_world
                ),
                *self._in_where(entry),
                *self._in_calls(entry),
            )
            yield from (BadValue(f"of '{entry.name}' {each.problem}", index, *each.path) for each in faults)
        yield from _circle(table, others)

    def all_known(self) -> Known:
        return self._known(self._timeline.in_order(), (), ())

    def _unknown(self, entry: Entry, uses: Iterator[Use], known: Known, check_world: bool) -> Iterator[BadValue]:
        for kind, name, path in uses:
            takes_braces = kind == "unit" and path[0] not in ("when", "units")
            if kind == "event":
                try:
                    self._hp.on(name, print).cancel()
                except HardpointError as error:
                    problem = str(error).partition(" A mod's own events")[0]  # a mission has no mod's id to offer
                    yield BadValue(f"cannot be used: {problem.rstrip('.')}", *path)
            elif known.has(kind, name) or (takes_braces and "{" in name and self._is_filled_in(entry, name, known)):
                continue
            elif name in known.as_written(kind):
                advice = "To name them all, spawn them with one `group` that has no braces"
                yield BadValue(f"lists '{name}', but braces are not filled in there. {advice}", *path)
            elif kind == "milestone" or (check_world and not self._is_gone(kind, name)):
                nearest = suggest(name, known.as_written(kind)).rstrip(".")
                yield BadValue(f"lists '{name}', which is no {kind}. {nearest}", *path)

    def _is_filled_in(self, entry: Entry, name: str, known: Known) -> bool:
        """And may become the name of a unit."""
        in_braces = InBraces(self._hp, entry)
        shapes = {BRACES.sub("{}", each) for each in known.as_written("unit")}
        is_counted = all(each == "n" for each in BRACES.findall(name))
        could_be_known = BRACES.sub("{}", name) in shapes or known.has("unit", BRACES.sub("1", name))
        return in_braces.pattern_of(name) is not None and (could_be_known or not is_counted)

    def _in_where(self, entry: Entry) -> Iterator[BadValue]:
        for part in (each for each in leaves_of(root_of(entry)) if each.condition.where):
            types = field_types(self._hp, part.name)
            if types is None:
                continue
            for field, value in (part.condition.where or {}).items():
                path = "when", *part.path, "where", field
                if field not in types:
                    yield BadValue(f"is no field of {part.name}. {suggest(field, types).rstrip('.')}", *path)
                    continue
                try:
                    convert(value, types[field], field)
                except BadValue as error:
                    yield BadValue(error.problem, *path)

    def _in_calls(self, entry: Entry) -> Iterator[BadValue]:
        for actions, path in action_sets(entry):
            for name, given in declared_calls(actions):
                sample = tuple(BRACES.sub("1", each) if isinstance(each, str) else each for each in given)
                try:
                    if self._calls is None:
                        raise HardpointError("the plugin bridge is off.")
                    self._calls.checked(name, arguments_for(self._calls, name, sample))
                except HardpointError as error:
                    yield BadValue(f"cannot be made: {str(error).rstrip('.')}", *path, "call")

    def _is_gone(self, kind: str, name: str) -> bool:
        """A table stays valid when one of its units has been sunk."""
        return self._world.is_dead(name) if kind == "unit" else kind == "group" and bool(self._world.group(name))

    def _known(self, others: list[Entry], table: Table, replaced: Table) -> Known:
        names = self._in_world() | {"milestone": {entry.name for entry in (*others, *table)}}
        for kind in ("unit", "group"):
            names[kind] |= self._at_start[kind]
        names["unit"].update(name for entry in (*others, *replaced) for name in entry.units)
        known = Known(self._hp, names)
        for entry in others:
            known.learn_spawns(entry)
        return known

    def _in_world(self) -> dict[str, set[str]]:
        groups = self._world.groups()
        return {
            "unit": {name for group in groups for name in group.units},
            "group": {group.name for group in groups},
            "zone": {zone.name for zone in self._world.zones()},
        }


def _too_large(entries: list[Entry]) -> Iterator[BadValue]:
    if sum(bool(entry.when or entry.every or entry.one_of or entry.chance < 1) for entry in entries) > MOST_CONDITIONS:
        yield BadValue(f"brings the mission to more than {MOST_CONDITIONS:,} entries with a `when`, a repeat or a draw")
    if len({flag for entry in entries for flag in counters_of(entry)}) > MOST_COUNTERS:
        yield BadValue(f"brings the mission to more than {MOST_COUNTERS:,} flags that are added to, or set repeatedly")


def _circle(table: Table, others: list[Entry]) -> Iterator[BadValue]:
    """One that has a way in is a loop, which is fine."""
    entries = [*table, *others]
    after = {
        entry.name: [each.name for each in leaves_of(root_of(entry)) if each.kind == "after" and not each.negated]
        for entry in entries
    }
    if _circle_in(after):
        stuck = EarliestTimes(entries, lambda flag: True).unreachable()
        if circle := _circle_in({name: after[name] for name in after if name in stuck}):
            index = next((index for index, entry in enumerate(table) if entry.name in circle), 0)
            words = " after ".join(map(repr, circle))
            yield BadValue(f"of '{table[index].name}' goes in a circle: {words}. Drop one `after`", index, "when")


def _circle_in(after: dict[str, list[str]]) -> list[str]:
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        return list(error.args[1][::-1])
    return []
