"""Keeps a real laser spot in the game for each designation."""

import itertools
from collections.abc import Iterator

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.link.wire import Command
from hardpoint_plugins.designations import Designation, Designations
from hardpoint_plugins.world import Point, UnitDestroyed, UnitFilter, World

SPOTS_AT_ONCE = 50
SEARCH_METRES = (2000, 20_000, 2_000_000)


class Spots:
    def __init__(self, hp: PluginHandle) -> None:
        self._world: World = hp.use("world")
        self._designations: Designations = hp.use("designations")
        self._changed: dict[str, None] = {}
        self._sources: dict[str, str] = {}
        """For each spot in the game, the unit that its beam comes from."""
        self._borrowing: dict[str, None] = {}
        """Designators that are no unit of the game, as far as is known."""
        hp.on("designation_published", lambda event: self._changed.setdefault(event.designator))
        hp.on("designation_removed", lambda event: self._changed.setdefault(event.designator))
        hp.on("unit_destroyed", self._unit_went)
        hp.on("unit_spawned", lambda event: self._changed.update(self._borrowing))

    def start_over(self) -> None:
        self._sources, self._borrowing = {}, {}
        self._changed = {entry.designator: None for entry in self._designations.all()}

    def commands(self) -> Iterator[Command]:
        for designator in list(itertools.islice(self._changed, SPOTS_AT_ONCE)):
            del self._changed[designator]
            self._borrowing.pop(designator, None)
            entry = self._designations.get(designator)
            if entry and (at := entry.position) and (source := self._source(entry, Point(x=at.x, y=at.y, z=at.z))):
                self._sources[designator] = source
                yield "spot", f"s{designator}", source, entry.code, at.x, at.y, at.z
            elif self._sources.pop(designator, None):
                yield "erase", f"s{designator}"

    def _unit_went(self, event: UnitDestroyed) -> None:
        self._changed.update({designator: None for designator, unit in self._sources.items() if unit == event.unit})

    def _source(self, entry: Designation, spot: Point) -> str | None:
        """The game wants a unit for every beam. Failing the designator, it is the target, or the nearest."""
        world = self._world
        if world.is_mirrored(entry.designator):
            return entry.designator
        self._borrowing[entry.designator] = None
        known = filter(None, (entry.target, self._sources.get(entry.designator)))
        near = (unit for metres in SEARCH_METRES for unit in world.units(UnitFilter(near=spot, radius=metres)))
        names = itertools.chain(known, (unit.name for unit in near if "Helipad" not in unit.attributes))
        return next(filter(world.is_mirrored, names), None)
