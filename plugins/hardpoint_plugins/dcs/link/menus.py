"""Keeps each player's F10 menu as `ui` has it, and passes their clicks back."""

import itertools
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.ui import MenuItem
from hardpoint_plugins.world import Tell, Unit, facts

REMEMBERED_ERASED = 2000
PAGE_LENGTH, MOST_LEVELS, MOST_ITEMS = 10, 20, 1000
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


class Menus(link.Menus[Command]):
    """The game's menus belong to groups and do not say who clicked, so players who share one get a section each."""

    def __init__(self, hp: PluginHandle) -> None:
        super().__init__(hp)
        self._ids = itertools.count()

    def start_over(self) -> None:
        super().start_over()
        self._shown: dict[str, list[_Shown]] = {}
        self._clicks: dict[str, tuple[str, Path]] = {}
        self._erased: deque[str] = deque()
        """A click on one of these may still be on its way."""

    def click(self, tell: Tell, id: str) -> None:
        if id in self._clicks:
            tell(facts.Clicked(*self._clicks[id]))

    def _holder(self, player: str, unit: Unit) -> str:
        return unit.group

    def _draw(self, holder: str, trees: dict[str, tuple[MenuItem, ...]], afresh: bool) -> Iterator[Command]:
        """The game lists items in the order of their adding, so all after the first change are drawn again."""
        wanted, before = _wanted(trees), self._shown.pop(holder, [])
        units = [unit.name for unit in map(self._world.player, trees) if unit]
        pairs = zip(() if afresh else before, wanted, strict=False)
        kept = [old for old, _ in itertools.takewhile(lambda pair: pair[0].item == pair[1], pairs)]
        for old in before[len(kept) :]:
            yield "erase", old.ids[0]
            self._erased += old.ids
        while len(self._erased) > REMEMBERED_ERASED:
            self._clicks.pop(self._erased.popleft(), None)
        for item in wanted[len(kept) :]:
            kept.append(_Shown(item, []))
            yield from itertools.islice(self._add(item, (), units[0], kept[-1].ids), MOST_ITEMS)
        if kept:
            self._shown[holder] = kept

    def _add(self, item: _Item, under: Path, unit: str, ids: list[str]) -> Iterator[Command]:
        ids.append(id := f"e{next(self._ids)}")
        if item.click:
            self._clicks[id] = item.click
        yield "entry" if item.click else "section", id, unit, *under, item.label
        for each in item.items if len(under) < MOST_LEVELS else ():
            yield from self._add(each, (*under, item.label), unit, ids)


def _wanted(trees: dict[str, tuple[MenuItem, ...]]) -> tuple[_Item, ...]:
    sections = [_Item(player, _items(player, items)) for player, items in trees.items()]
    return sections[0].items if len(sections) == 1 else _paged([section for section in sections if section.items])


def _items(player: str, items: tuple[MenuItem, ...]) -> tuple[_Item, ...]:
    return _paged(
        [_Item(each.label, _items(player, each.items), None if each.items else (player, each.path)) for each in items]
    )


def _paged(items: list[_Item]) -> tuple[_Item, ...]:
    if len(items) <= PAGE_LENGTH:
        return tuple(items)
    return (*items[: PAGE_LENGTH - 1], _Item("More...", _paged(items[PAGE_LENGTH - 1 : PAGE_LENGTH * MOST_LEVELS])))
