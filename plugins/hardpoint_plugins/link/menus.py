"""Finds whose menus have changed since a game was last told."""

from collections.abc import Iterable, Iterator
from typing import Generic

from hardpoint import PluginHandle
from hardpoint_plugins.link.session import Command
from hardpoint_plugins.ui import MenuItem, Ui
from hardpoint_plugins.world import PlayerJoined, PlayerLeft, Unit, World

HOLDERS_AT_ONCE = 2
Trees = dict[str, tuple[MenuItem, ...]]
"""Each player's menu, by their name."""


class Menus(Generic[Command]):
    """A menu's holder is what the game hangs it on: the player, unless `_holder` says otherwise."""

    def __init__(self, hp: PluginHandle) -> None:
        self._world: World = hp.use("world")
        self._ui: Ui = hp.use("ui")
        self.start_over()
        hp.on("player_joined", self._player_moved)
        hp.on("player_left", self._player_moved)

    def start_over(self) -> None:
        self._told: dict[str, Trees] = {}
        self._doubtful: set[str] = set()
        self._to_check: dict[str, list[str]] = {}
        self._checked_at_change = -1

    def commands(self) -> Iterator[Command]:
        if not self._to_check and self._checked_at_change != self._ui.menu_changes():
            self._checked_at_change, self._to_check = self._ui.menu_changes(), {holder: [] for holder in self._told}
            for player in self._world.players():
                if (unit := self._world.player(player)) and self._world.is_mirrored(unit.name):
                    self._to_check.setdefault(self._holder(player, unit), []).append(player)
        drawn = 0.0
        while self._to_check and drawn < HOLDERS_AT_ONCE:
            players = self._to_check.pop(holder := next(iter(self._to_check)))
            commands = self._update(holder, players)
            drawn += 1 if commands else 0.25
            yield from commands

    def _holder(self, player: str, unit: Unit) -> str:
        return player

    def _tree(self, player: str) -> tuple[MenuItem, ...]:
        return self._ui.menus(player)

    def _draw(self, holder: str, trees: Trees, afresh: bool) -> Iterable[Command]:
        """`trees` is empty once the holder has no player. With `afresh`, the game may have lost what it was told."""
        raise NotImplementedError

    def _update(self, holder: str, players: list[str]) -> list[Command]:
        trees = {player: self._tree(player) for player in players if self._world.player(player)}
        before, afresh = self._told.pop(holder, {}), holder in self._doubtful
        self._doubtful.discard(holder)
        if trees:
            self._told[holder] = trees
        return list(self._draw(holder, trees, afresh)) if afresh or trees != before else []

    def _player_moved(self, event: PlayerJoined | PlayerLeft) -> None:
        """A holder that comes again keeps its name, but may have lost its menu."""
        self._doubtful.update(holder for holder, trees in self._told.items() if event.player in trees)
        if (unit := self._world.unit(event.unit)) and (holder := self._holder(event.player, unit)) in self._told:
            self._doubtful.add(holder)
        self._checked_at_change, self._to_check = -1, {}
