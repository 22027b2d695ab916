"""The world's water as DCS scripts see it: they are on a map even when the world names none."""

from collections.abc import Callable

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.theatres import projection_of
from hardpoint_plugins.dcs.records import DcsSettings
from hardpoint_plugins.dcs.service import Dcs
from hardpoint_plugins.world import Metres, World


class Surface:
    def __init__(self, hp: PluginHandle, theatre: Callable[[], str]) -> None:
        self._world: World = hp.use("world")
        self._dcs: Dcs = hp.use("dcs")
        self._theatre = theatre
        self._maps = hp.settings_as(DcsSettings).maps
        self._water = hp.use("_world_water")
        self._water.find_airfields = self._airfields

    def is_water(self, x: Metres, z: Metres) -> bool:
        projection = self._world.projection() or projection_of(self._theatre(), self._maps)
        return bool(self._water.covers(projection, x, z))

    def _airfields(self) -> list[tuple[float, float]] | None:
        """Without the mission's helipads, which may stand in the sea."""
        return [(field.x, field.z) for field in self._dcs.airfields()] if self._dcs.theatre() else None
