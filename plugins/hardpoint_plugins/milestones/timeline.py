"""Every mod's table, merged into one timeline, and how often each of its entries has happened."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

import msgspec

from hardpoint import Holdings, PluginHandle
from hardpoint_plugins.milestones.entries.actions import counters_of, spawns_of
from hardpoint_plugins.milestones.entries.conditions import Outline, likeness, outline, repeats, waits_for
from hardpoint_plugins.milestones.entries.draws import needs_deciding
from hardpoint_plugins.milestones.history import Occurrence, StoryHistory, key_of
from hardpoint_plugins.milestones.records import Entry

MISSION = "mission.toml"
ROUNDING = 1e-9
Table = tuple[Entry, ...]


class Timeline:
    def __init__(self, hp: PluginHandle) -> None:
        self.timed: list[tuple[float, Entry]] = []
        self.conditional: dict[str, Entry] = {}
        self.index_of: dict[str, int] = {}
        self.outlines: dict[str, Outline] = {}
        """As of the last rebuild, which may have been an earlier run's."""
        self.owner_of: dict[str, str] = {}
        self.done: dict[str, int] = {}
        """How often each has happened here, if at all."""
        self.history = StoryHistory()
        self.counters: dict[str, str] = {}
        """The flags that history alone cannot bring back, each with a mod that may set it."""
        self.needs_memory = self.is_left_to_judge = False
        """The second is whether only the peer that judges can work out what a jump passes over."""
        self.old_names: dict[str, str] = {}
        """Of those that the last save renamed."""
        self.digest = b""
        self.changed = True
        self.on_change: Callable[[], None] = lambda: None
        self._hp = hp
        self._saved: set[str] = set()
        """Whose tables changed by a save, rather than by what their code did later."""
        self.tables: Holdings[str, Table] = hp.holdings("milestone tables", self._table_changed)
        self._times: dict[str, float] = {}
        self.name_of_key: dict[int, str] = {}
        self._respawned_by: defaultdict[str, list[str]] = defaultdict(list)
        self.ever_defined: set[str] = set()
        self.ever_listed: set[str] = set()
        self._next = 0

    def in_order(self) -> list[Entry]:
        """Entries with one time keep their table's order, and tables go by their mod's id."""
        placed = [each for owner in sorted(self.tables) for each in _with_places(self.tables[owner])]
        return [entry for _, entry in sorted(placed, key=lambda each: each[0])]

    def rebuild(self, time: float) -> None:
        """Done on the next tick, so that a table whose mod failed to start leaves no trace."""
        self.owner_of = {entry.name: owner for owner, table in self.tables.items() for entry in table}
        self.old_names.clear()
        for owner, table in self.tables.items():
            self._keep_first_times(table)
            if owner in self.ever_defined and owner in self._saved:
                self._recognise_renamed(table, time)
            self.ever_defined.add(owner)
            self.ever_listed.update(entry.name for entry in table)
        self._saved.clear()
        entries, self._next, self.changed = self.in_order(), 0, False
        self.index_of = {entry.name: index for index, entry in enumerate(entries, 1)}
        self.outlines = {entry.name: outline(entry) for entry in entries}
        self.timed = [(entry.at or 0.0, entry) for entry in entries if not _is_judged(entry)]
        self.conditional = {entry.name: entry for entry in entries if _is_judged(entry)}
        self._times = {entry.name: at for at, entry in self.timed}
        self.name_of_key = {key_of(name): name for name in self.index_of}
        self.counters = {flag: self.mod_of(entry) for entry in entries for flag in counters_of(entry)}
        self.needs_memory = bool(self.conditional or self.counters) or any(map(needs_deciding, entries))
        self.is_left_to_judge = any(repeats(each) or each.outcome or needs_deciding(each) for each in entries)
        self._respawned_by.clear()
        for entry in filter(repeats, entries):
            for name in {name for spec in spawns_of(entry) for name in (spec.name, spec.group or spec.name)}:
                self._respawned_by[name].append(entry.name)
        # Every release must give the same digest for a table of times and poses.
        content = [(e.name, e.at, waits_for(e) or sorted(e.units.items(), key=lambda item: item[0])) for e in entries]
        self.digest = hashlib.blake2s(msgspec.msgpack.encode(content), digest_size=4).digest()

    def start_again(self) -> None:
        self.done.clear()
        self.history.start_again()
        self._next = 0

    def mod_of(self, entry: Entry) -> str:
        """Whose permission its orders need."""
        owner = self.owner_of[entry.name]
        return self._hp.id if owner == MISSION else owner

    def time_of(self, name: str) -> float | None:
        """When a milestone first happened, if it has."""
        if name not in self.done:
            return None
        return self._times.get(name, next((each.at for each in self.history.of(name)), None))

    def latest(self, name: str) -> Occurrence | None:
        return next((each for each in reversed(self.history.of(name)) if each.n <= self.done.get(name, 0)), None)

    def lives_of(self, name: str) -> int:
        """Rises each time that a repeating milestone may have spawned that unit or group."""
        return sum(self.done.get(each, 0) for each in self._respawned_by.get(name, ()))

    def next_timed(self) -> tuple[float, Entry] | None:
        while self._next < len(self.timed) and self.timed[self._next][1].name in self.done:
            self._next += 1
        return self.timed[self._next] if self._next < len(self.timed) else None

    def last_timed(self) -> tuple[float, Entry] | None:
        """The one before the first that has not been reached."""
        self.next_timed()
        return self.timed[self._next - 1] if self._next else None

    def _recognise_renamed(self, table: Table, time: float) -> None:
        """A past milestone under a new name must not run a second time. Those that wait alike pair up in order."""
        kept = self.outlines.keys() & self.owner_of.keys()
        gone: defaultdict[Hashable, list[str]] = defaultdict(list)
        for name, before in self.outlines.items():
            if name not in kept:
                gone[likeness(before, kept)].append(name)
        for entry in table:
            if not _is_judged(entry):
                if entry.name not in self.ever_listed and (entry.at or 0) < time:
                    self.done[entry.name] = 1
            elif entry.name not in kept:
                alike = gone[likeness(outline(entry), kept)]
                if alike:
                    self.old_names[entry.name] = old_name = alike.pop(0)
                    if old_name in self.done:
                        self.done[entry.name] = self.done[old_name]
                        self.history.copy(old_name, entry.name)

    def _keep_first_times(self, table: Table) -> None:
        """A timed milestone has no history, and needs one when a save makes it repeat."""
        for name in (each.name for each in table if repeats(each) and each.name in self.done):
            if name in self.outlines and not self.history.of(name):
                at = self.outlines[name][0] or 0
                self.history.add(name, Occurrence(1, at, at))

    def _table_changed(self, owner: str, old: Table | None, new: Table | None) -> None:
        self.changed = True
        if self._hp.a_mod_is_starting or owner == MISSION:
            self._saved.add(owner)
        self.on_change()


def _is_judged(entry: Entry) -> bool:
    return bool(entry.when or entry.every)


def _with_places(table: Table) -> Iterator[tuple[float, Entry]]:
    """An entry with no time stands just after the one above it."""
    place = 0.0
    for entry in table:
        place = place if entry.at is None else entry.at
        yield place, entry
