"""Keeps each player's F10 menu as `ui` has it, and passes their clicks back."""

import contextlib
import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.ui import MenuItem, Ui
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, Unit, World

REMEMBERED_ERASED = 2000
GROUPS_AT_ONCE, PAGE_LENGTH, MOST_LEVELS, MOST_ITEMS = 2, 10, 20, 1000
"""The game's menu has ten keys to a page."""
Path = tuple[str, ...]


class _Item(NamedTuple):
    label: str
    items: tuple["_Item", ...]
    click: tuple[str, Path] | None = None
    """The player, and the entry's path in `ui`."""


class _Shown(NamedTuple):
    item: _Item
    ids: list[str]
    """Its own, and then those of all that is under it."""


class Menus:
    """The game's menus belong to groups and do not say who clicked, so players who share one get a section each."""

    def __init__(self, hp: PluginHandle) -> None:
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self._ids = itertools.count()
        self.start_over()
        hp.on("player_joined", self._player_moved)
        hp.on("player_left", self._player_moved)

    def start_over(self) -> None:
        self._shown: dict[str, list[_Shown]] = {}
        self._clicks: dict[str, tuple[str, Path]] = {}
        self._erased: deque[str] = deque()
        """A click on one of these may still be on its way."""
        self._to_check: dict[str, list[Unit]] = {}
        self._checked_at_change = -1

    def commands(self) -> Iterator[Command]:
        if not self._to_check and self._checked_at_change != self._ui.menu_changes():
            self._checked_at_change, self._to_check = self._ui.menu_changes(), {group: [] for group in self._shown}
            for unit in filter(None, map(self._world.player, self._world.players())):
                if self._world.is_mirrored(unit.name):
                    self._to_check.setdefault(unit.group, []).append(unit)
        drawn = 0.0
        while self._to_check and drawn < GROUPS_AT_ONCE:
            units = self._to_check.pop(group := next(iter(self._to_check)))
            commands = list(self._update(group, units))
            drawn += 1 if commands else 0.25
            yield from commands

    def click(self, id: str) -> None:
        if id in self._clicks:
            with contextlib.suppress(HardpointError):  # the player or the entry has just gone
                self._ui.click(*self._clicks[id])

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        """A group that is spawned again keeps its name, but may have lost its menu."""
        if (unit := self._world.unit(event.unit)) and unit.group in self._shown:
            self._shown[unit.group] = [_Shown(_Item("", ()), shown.ids) for shown in self._shown[unit.group]]
        self._checked_at_change, self._to_check = -1, {}

    def _update(self, group: str, units: list[Unit]) -> Iterator[Command]:
        """The game lists items in the order of their adding, so all after the first change are drawn again."""
        wanted, before = self._wanted(units), self._shown.pop(group, [])
        kept = [
            old
            for old, _ in itertools.takewhile(lambda pair: pair[0].item == pair[1], zip(before, wanted, strict=False))
        ]
        for old in before[len(kept) :]:
            yield "erase", old.ids[0]
            self._erased += old.ids
        while len(self._erased) > REMEMBERED_ERASED:
            self._clicks.pop(self._erased.popleft(), None)
        for item in wanted[len(kept) :]:
            kept.append(_Shown(item, []))
            yield from itertools.islice(self._draw(item, (), units[0].name, kept[-1].ids), MOST_ITEMS)
        if kept:
            self._shown[group] = kept

    def _wanted(self, units: list[Unit]) -> tuple[_Item, ...]:
        players = [unit.player for unit in units if unit.player and self._world.player(unit.player)]
        trees = [_Item(player, _items(player, self._ui.menus(player))) for player in players]
        return trees[0].items if len(trees) == 1 else _paged([tree for tree in trees if tree.items])

    def _draw(self, item: _Item, under: Path, unit: str, ids: list[str]) -> Iterator[Command]:
        ids.append(id := f"e{next(self._ids)}")
        if item.click:
            self._clicks[id] = item.click
        yield "entry" if item.click else "section", id, unit, *under, item.label
        for each in item.items if len(under) < MOST_LEVELS else ():
            yield from self._draw(each, (*under, item.label), unit, ids)


def _items(player: str, items: tuple[MenuItem, ...]) -> tuple[_Item, ...]:
    return _paged(
        [_Item(each.label, _items(player, each.items), None if each.items else (player, each.path)) for each in items]
    )


def _paged(items: list[_Item]) -> tuple[_Item, ...]:
    if len(items) <= PAGE_LENGTH:
        return tuple(items)
    return (*items[: PAGE_LENGTH - 1], _Item("More...", _paged(items[PAGE_LENGTH - 1 : PAGE_LENGTH * MOST_LEVELS])))
