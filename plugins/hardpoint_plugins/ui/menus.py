"""Menu entries, and the tree that they make for each player."""

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from hardpoint import Handle, HardpointError, Holdings, PluginHandle, suggest
from hardpoint_plugins.ui.records import MenuClicked, MenuItem, MenuOptions
from hardpoint_plugins.world import Unit, UnitFilter, WorldAccess

MAX_DEPTH = 10
Path = tuple[str, ...]


class _MenuEntry(NamedTuple):
    path: Path
    press: Callable[[str], object]
    options: MenuOptions
    serial: int


def read_path(path: str | Path) -> Path:
    labels = tuple(path.split("/")) if isinstance(path, str) else path
    if not 0 < len(labels) <= MAX_DEPTH or not all(0 < len(label) <= 200 for label in labels):
        raise HardpointError(
            f'a menu path is 1 to {MAX_DEPTH} labels of 1 to 200 characters, as a list or as "Section/Entry".'
        )
    return labels


class MenuStore:
    def __init__(self, hp: PluginHandle, access: WorldAccess) -> None:
        self.changes = 0
        self._people, self._game_can = access.people, access.orders.game_can
        self._hp = hp
        self._entries: Holdings[tuple[object, ...], _MenuEntry] = hp.holdings("menu entries", self._count_change)
        self._serials = itertools.count()

    def add(self, owner: str, path: Path, press: Callable[[str], object], options: MenuOptions) -> Handle:
        """An entry of the same mod, audience and path is replaced, and keeps its place."""
        self._people.check_role(options.role)
        key = (owner, options.side, options.player, options.role, path)
        serial = self._entries[key].serial if key in self._entries else next(self._serials)
        entry = _MenuEntry(path, press, options, serial)
        self._entries.put(key, entry)
        return Handle(partial(self._remove, key, entry))

    def tree(self, unit: Unit) -> tuple[MenuItem, ...]:
        return _items(self._visible(unit), ())

    def click(self, player: str, unit: Unit, path: Path) -> None:
        entries = self._visible(unit)
        pressed = [entry for entry in entries if entry.path == path]
        if not pressed:
            raise _no_such_entry(player, path, entries)
        for entry in pressed:
            entry.press(player)
        self._hp.emit(MenuClicked(player, path))

    def _visible(self, unit: Unit) -> list[_MenuEntry]:
        player, people = unit.player or "", self._people
        entries = [entry for entry in self._entries.values() if entry.options.is_for(player, unit.side, people)]
        if any(entry.options.role for entry in entries) and (others := self._sharers(unit)):
            entries = [
                entry
                for entry in entries
                if not (role := entry.options.role) or all(people.has_role(each, role) for each in others)
            ]
        return sorted(entries, key=lambda entry: (entry.options.order, entry.serial))

    def _sharers(self, unit: Unit) -> list[str]:
        """A game with seats gives a whole group one menu, and does not say who pressed."""
        if self._game_can("set_side"):
            return []
        units = {each.name: each.player for each in self._hp.use("world").units(UnitFilter(group=unit.group))}
        crew = [player for player, person in self._people.connected.items() if person.aboard in units]
        return [*filter(None, units.values()), *crew]

    def _count_change(self, *change: object) -> None:
        self.changes += 1

    def _remove(self, key: tuple[object, ...], entry: _MenuEntry) -> None:
        if self._entries.get(key) is entry:
            self._entries.remove(key)


def _items(entries: Sequence[_MenuEntry], section: Path) -> tuple[MenuItem, ...]:
    by_label: dict[str, list[_MenuEntry]] = {}
    for entry in entries:
        if len(entry.path) > len(section):
            by_label.setdefault(entry.path[len(section)], []).append(entry)
    return tuple(
        MenuItem(label, (*section, label), _items(under, (*section, label))) for label, under in by_label.items()
    )


def _no_such_entry(player: str, path: Path, entries: Sequence[_MenuEntry]) -> HardpointError:
    depth, items = 0, _items(entries, ())
    while depth < len(path) and (item := next((each for each in items if each.label == path[depth]), None)):
        depth, items = depth + 1, item.items
    advice = suggest(path[depth] if depth < len(path) else "", [item.label for item in items])
    return HardpointError(f"{player}'s menu has no entry '{'/'.join(path)}'. {advice}")
