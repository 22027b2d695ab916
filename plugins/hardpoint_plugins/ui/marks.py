"""Marks on the map: those that mods hold, and those that players drew."""

from functools import partial

import msgspec

from hardpoint import Holdings, PluginHandle
from hardpoint_plugins.ui.records import Mark, MarkAdded, MarkOptions, MarkRemoved
from hardpoint_plugins.world import World

MOST_PLAYERS_MARKS = 10_000
"""Beyond this, the oldest goes."""
Key = tuple[str, str]
"""The owner, and the owner's key."""


class MarkStore:
    def __init__(self, hp: PluginHandle, world: World) -> None:
        self._hp = hp
        self._world = world
        self._held: Holdings[Key, Mark] = hp.holdings("marks", self._changed)
        self._players: dict[Key, Mark] = {}
        self._last_id = 0
        hp.admin.checkpoints.include(tuple[int, list[Mark]], self._saved, self._put_back)

    def all(self) -> list[Mark]:
        return sorted([*self._held.values(), *self._players.values()], key=lambda mark: mark.id)

    def draw(self, owner: str, key: str, options: MarkOptions) -> int:
        self._held.put((owner, key), mark := self._mark(owner, key, options))
        return mark.id

    def draw_for_player(self, owner: str, key: str | None, options: MarkOptions) -> int:
        mark = self._mark(owner, key, options)
        self._set_players((owner, mark.key), mark)
        if len(self._players) > MOST_PLAYERS_MARKS:
            self._set_players(next(iter(self._players)), None)
        return mark.id

    def erase(self, owner: str, key: str) -> bool:
        return bool(self._held.remove((owner, key)) or self._set_players((owner, key), None))

    def erase_all(self) -> None:
        for key in [*self._held, *self._players]:
            self.erase(*key)

    def _saved(self, for_a_journal: bool) -> tuple[int, list[Mark]]:
        """Mods draw theirs again."""
        return self._last_id, [*self._players.values()]

    def _put_back(self, saved: tuple[int, list[Mark]]) -> None:
        self._last_id, self._players = max(self._last_id, saved[0]), {(mark.owner, mark.key): mark for mark in saved[1]}

    def _mark(self, owner: str, key: str | None, options: MarkOptions) -> Mark:
        self._last_id = id = self._last_id + 1
        position = self._world.locate(options.position)
        return Mark(
            id, str(id) if key is None else key, owner, position, options.text, options.color, options.shapes,
            options.side, options.player, options.author, options.unit,
        )  # fmt: skip

    def _set_players(self, key: Key, new: Mark | None) -> Mark | None:
        old = self._put(key, new)
        self._hp.if_start_fails(partial(self._put, key, old))
        self._changed(key, old, new)
        return old

    def _put(self, key: Key, new: Mark | None) -> Mark | None:
        old = self._players.pop(key, None)
        if new:
            self._players[key] = new
        return old

    def _changed(self, key: Key, old: Mark | None, new: Mark | None) -> None:
        if old:
            self._hp.emit(MarkRemoved(old.id, old.key, old.owner, old.side, old.player))
        if new:
            self._hp.emit(MarkAdded(*msgspec.structs.astuple(new)))
