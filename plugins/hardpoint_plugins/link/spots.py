"""Finds the designations whose laser spots a game has yet to draw, move or erase."""

import itertools
from collections.abc import Iterator
from typing import Generic

from hardpoint import PluginHandle
from hardpoint_plugins.designations import Designation, Designations
from hardpoint_plugins.link.audience import only_in_host
from hardpoint_plugins.link.session import Command
from hardpoint_plugins.world import Position, World

SPOTS_AT_ONCE = 50


class Spots(Generic[Command]):
    """A laser from or on a unit that only the host has is not drawn."""

    def __init__(self, hp: PluginHandle) -> None:
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._changed: dict[str, None] = {}
        self._drawn: set[str] = set()
        self._unsettled: dict[str, None] = {}
        """Those that name what is no unit of the game, as far as is known. A new unit may be the one."""
        hp.on("designation_published", lambda event: self._changed.setdefault(event.designator))
        hp.on("designation_removed", lambda event: self._changed.setdefault(event.designator))
        hp.on("unit_spawned", lambda event: self._changed.update(self._unsettled))

    def start_over(self) -> None:
        self._drawn, self._unsettled = set(), {}
        self._changed = {entry.designator: None for entry in self._designations.all()}

    def commands(self) -> Iterator[Command]:
        for designator in list(itertools.islice(self._changed, SPOTS_AT_ONCE)):
            del self._changed[designator]
            self._unsettled.pop(designator, None)
            if (command := self._spot(designator)) is not None:
                self._drawn.add(designator)
                yield command
            elif designator in self._drawn:
                self._drawn.remove(designator)
                yield self._erase(designator)

    def _draw(self, entry: Designation, at: Position) -> Command | None:
        """Draws the spot, or moves it. Nothing if the game cannot show it."""
        raise NotImplementedError

    def _erase(self, designator: str) -> Command:
        raise NotImplementedError

    def _spot(self, designator: str) -> Command | None:
        entry = self._designations.get(designator)
        if not (entry and entry.position):
            return None
        withheld = only_in_host(self._world, designator) or only_in_host(self._world, entry.target)
        if withheld or not self._world.is_mirrored(designator):
            self._unsettled[designator] = None
        return None if withheld else self._draw(entry, entry.position)
