"""Keeps a real laser spot in the game for each designation."""

import itertools

from hardpoint import PluginHandle
from hardpoint_plugins import link
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.designations import Designation
from hardpoint_plugins.world import Point, Position, UnitDestroyed, UnitFilter

SEARCH_METRES = (2000, 20_000, 2_000_000)


class Spots(link.Spots[Command]):
    def __init__(self, hp: PluginHandle) -> None:
        super().__init__(hp)
        self._sources: dict[str, str] = {}
        """For each spot in the game, the unit that its beam comes from."""
        hp.on("unit_destroyed", self._unit_went)

    def start_over(self) -> None:
        super().start_over()
        self._sources = {}

    def _draw(self, entry: Designation, at: Position) -> Command | None:
        if source := self._source(entry, Point(x=at.x, y=at.y, z=at.z)):
            self._sources[entry.designator] = source
            return "spot", f"s{entry.designator}", source, entry.code, at.x, at.y, at.z
        return None

    def _erase(self, designator: str) -> Command:
        del self._sources[designator]
        return "erase", f"s{designator}"

    def _unit_went(self, event: UnitDestroyed) -> None:
        self._changed.update({designator: None for designator, unit in self._sources.items() if unit == event.unit})

    def _source(self, entry: Designation, spot: Point) -> str | None:
        """The game wants a unit for every beam. Failing the designator, it is the target, or the nearest."""
        world = self._world
        if world.is_mirrored(entry.designator):
            return entry.designator
        known = filter(None, (entry.target, self._sources.get(entry.designator)))
        near = (unit for metres in SEARCH_METRES for unit in world.units(UnitFilter(near=spot, radius=metres)))
        names = itertools.chain(known, (unit.name for unit in near if "Helipad" not in unit.attributes))
        return next(filter(world.is_mirrored, names), None)
