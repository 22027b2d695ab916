"""The world's water as DCS scripts see it: they are on a map even when the world names none."""

import math
import random
from collections.abc import Callable

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.theatres import projection_of
from hardpoint_plugins.dcs.records import DcsSettings
from hardpoint_plugins.dcs.service import Dcs
from hardpoint_plugins.world import Metres, World

MOST_PLACES, TRIES_FOR_EACH = 200, 30


class Surface:
    def __init__(self, hp: PluginHandle, theatre: Callable[[], str]) -> None:
        self._world: World = hp.use("world")
        self._dcs: Dcs = hp.use("dcs")
        self._theatre = theatre
        self._random = random.Random(0)
        self._maps = hp.settings_as(DcsSettings).maps
        self._water = hp.use("_world_water")
        self._water.find_airfields = self._airfields

    def is_water(self, x: Metres, z: Metres) -> bool:
        projection = self._world.projection() or projection_of(self._theatre(), self._maps)
        return bool(self._water.covers(projection, x, z))

    def open_places(self, x: Metres, z: Metres, radius: float, clear: float, count: float) -> list[tuple[float, float]]:
        """Up to `count` places within `radius`, each with `clear` metres of land around it that no other shares."""
        wanted, places = int(min(count, MOST_PLACES)), list[tuple[float, float]]()
        for _ in range(TRIES_FOR_EACH * wanted):
            away, angle = radius * math.sqrt(self._random.random()), math.tau * self._random.random()
            north, east = x + away * math.cos(angle), z + away * math.sin(angle)
            around = [(north + clear * dx, east + clear * dz) for dx, dz in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))]
            is_apart = all(math.dist((north, east), other) >= 2 * clear for other in places)
            if is_apart and not any(self.is_water(*each) for each in around):
                places.append((north, east))
                if len(places) == wanted:
                    break
        return places

    def _airfields(self) -> list[tuple[float, float]] | None:
        """Without the mission's helipads, which may stand in the sea."""
        return [(field.x, field.z) for field in self._dcs.airfields()] if self._dcs.theatre() else None
