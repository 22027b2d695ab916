"""Every mod's table, merged into one timeline, and which of its entries have been reached."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator

import msgspec

from hardpoint import Holdings, PluginHandle
from hardpoint_plugins.milestones.conditions import Outline, likeness, outline, waits_for
from hardpoint_plugins.milestones.records import Entry
from hardpoint_plugins.milestones.stamps import Stamps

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
        self.reached: set[str] = set()
        self.stamps = Stamps()
        self.digest = b""
        self.changed = True
        self.on_change: Callable[[], None] = lambda: None
        self._hp = hp
        self._saved: set[str] = set()
        """Whose tables changed by a save, rather than by what their code did later."""
        self.tables: Holdings[str, Table] = hp.holdings("milestone tables", self._table_changed)
        self._times: dict[str, float] = {}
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
        for owner, table in self.tables.items():
            if owner in self.ever_defined and owner in self._saved:
                self._recognise_renamed(table, time)
            self.ever_defined.add(owner)
            self.ever_listed.update(entry.name for entry in table)
        self._saved.clear()
        entries, self._next, self.changed = self.in_order(), 0, False
        self.index_of = {entry.name: index for index, entry in enumerate(entries, 1)}
        self.outlines = {entry.name: outline(entry) for entry in entries}
        self.timed = [(entry.at or 0.0, entry) for entry in entries if entry.when is None]
        self.conditional = {entry.name: entry for entry in entries if entry.when}
        self._times = {entry.name: at for at, entry in self.timed}
        # Every release must give the same digest for a table of times and poses.
        content = [(e.name, e.at, waits_for(e) or sorted(e.units.items(), key=lambda item: item[0])) for e in entries]
        self.digest = hashlib.blake2s(msgspec.msgpack.encode(content), digest_size=4).digest()

    def start_again(self) -> None:
        self.reached.clear()
        self.stamps.clear()
        self._next = 0

    def time_of(self, name: str) -> float | None:
        """When a milestone was reached, if it was."""
        return self._times.get(name, self.stamps.of(name)) if name in self.reached else None

    def next_timed(self) -> tuple[float, Entry] | None:
        while self._next < len(self.timed) and self.timed[self._next][1].name in self.reached:
            self._next += 1
        return self.timed[self._next] if self._next < len(self.timed) else None

    def last_timed(self) -> tuple[float, Entry] | None:
        """The one before the first that has not been reached."""
        self.next_timed()
        return self.timed[self._next - 1] if self._next else None

    def _recognise_renamed(self, table: Table, time: float) -> None:
        """A past milestone under a new name must not run a second time. Those that wait alike pair up in order."""
        kept = self.outlines.keys() & self.owner_of.keys()
        gone: defaultdict[Hashable, list[float | None]] = defaultdict(list)
        for name, before in self.outlines.items():
            if name not in kept:
                gone[likeness(before, kept)].append(self.time_of(name))
        for entry in table:
            if entry.when is None:
                if entry.name not in self.ever_listed and (entry.at or 0) < time:
                    self.reached.add(entry.name)
            elif entry.name not in kept:
                alike = gone[likeness(outline(entry), kept)]
                if alike and (stamp := alike.pop(0)) is not None:
                    self.reached.add(entry.name)
                    self.stamps.add(entry.name, stamp)

    def _table_changed(self, owner: str, old: Table | None, new: Table | None) -> None:
        self.changed = True
        if self._hp.a_mod_is_starting or owner == MISSION:
            self._saved.add(owner)
        self.on_change()


def _with_places(table: Table) -> Iterator[tuple[float, Entry]]:
    """An entry with no time stands just after the one above it."""
    place = 0.0
    for entry in table:
        place = place if entry.at is None else entry.at
        yield place, entry
