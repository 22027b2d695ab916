"""Every mod's table, merged into one timeline."""

import hashlib
from collections.abc import Callable, Collection, Iterator

import msgspec

from hardpoint import BadValue, Holdings, PluginHandle, suggest
from hardpoint_plugins.milestones.records import Entry

MAX_ENTRIES = 10_000
MISSION = "mission.toml"
Table = tuple[Entry, ...]


class Timeline:
    def __init__(self, hp: PluginHandle) -> None:
        self.entries: list[Entry] = []
        self.reached: set[str] = set()
        self.digest = b""
        self.changed = True
        self._hp = hp
        self._saved: set[str] = set()
        """Whose tables changed by a save, rather than by what their code did later."""
        self.tables: Holdings[str, Table] = hp.holdings("milestone tables", self._table_changed)
        self._ever_defined: set[str] = set()
        self._ever_listed: set[str] = set()
        self._next = 0

    def faults(self, owner: str, table: Table, units: Callable[[], Collection[str]]) -> Iterator[BadValue]:
        """Each reason to refuse the table. An error's path is the entry's index and key."""
        if len(table) > MAX_ENTRIES:
            yield BadValue(f"has more than {MAX_ENTRIES:,} entries")
            return
        taken = {entry.name: other for other, entries in self.tables.items() if other != owner for entry in entries}
        known = set(units()) if table else set()
        for index, entry in enumerate(table):
            if entry.name in taken:
                where = "earlier in this table" if taken[entry.name] == owner else f"in {taken[entry.name]}'s table"
                yield BadValue(f"repeats '{entry.name}', which is {where}; give each its own name", index, "name")
            if not 0 <= entry.at <= 1e9:
                yield BadValue(f"of '{entry.name}' is {entry.at:g}; give seconds from 0 up", index, "at")
            for name in sorted(entry.units.keys() - known):
                problem = f"of '{entry.name}' lists '{name}', which is no unit. {suggest(name, known).rstrip('.')}"
                yield BadValue(problem, index, "units")
            taken[entry.name] = owner

    def in_order(self) -> list[Entry]:
        """Entries with one time keep their table's order, and tables go by their mod's id."""
        return sorted((entry for owner in sorted(self.tables) for entry in self.tables[owner]), key=lambda e: e.at)

    def rebuild(self, time: float) -> None:
        """Done on the next tick, so that a table whose mod failed to start leaves no trace."""
        for owner, table in self.tables.items():
            if owner in self._ever_defined and owner in self._saved:
                # A past milestone under a new name must not run a second time.
                self.reached.update(e.name for e in table if e.at < time and e.name not in self._ever_listed)
            self._ever_defined.add(owner)
            self._ever_listed.update(entry.name for entry in table)
        self._saved.clear()
        self.entries, self._next, self.changed = self.in_order(), 0, False
        content = [
            (entry.name, entry.at, sorted(entry.units.items(), key=lambda item: item[0])) for entry in self.entries
        ]
        self.digest = hashlib.blake2s(msgspec.msgpack.encode(content), digest_size=4).digest()

    def next_index(self) -> int:
        """Of the first entry that has not been reached."""
        while self._next < len(self.entries) and self.entries[self._next].name in self.reached:
            self._next += 1
        return self._next

    def _table_changed(self, owner: str, old: Table | None, new: Table | None) -> None:
        self.changed = True
        if self._hp.a_mod_is_starting or owner == MISSION:
            self._saved.add(owner)
