"""What a unit's eyes and sensors find."""

from collections.abc import Callable, Iterator
from enum import IntFlag

from msgspec.structs import replace

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Catalogue
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.world import Point, Terrain, Unit, UnitFilter, World, detect

EYESIGHT_METRES, OPTIC_METRES, IRST_METRES, SURFACE_RADAR_METRES, RWR_METRES = 5000, 15_000, 20_000, 100_000, 500_000
_ALL_KINDS = (*AIRCRAFT, "vehicle", "ship")


class Method(IntFlag):
    """As in the scripts' `Controller.Detection`."""

    VISUAL = 1
    OPTIC = 2
    RADAR = 4
    IRST = 8
    RWR = 16


ANY_METHOD = 31


class Detection:
    def __init__(
        self,
        hp: PluginHandle,
        book: OrderBook,
        catalogue: Callable[[], Catalogue],
        terrain: Callable[[], Terrain],
    ) -> None:
        self._is_off = book.is_off
        self._world: World = hp.use("world")
        self._catalogue = catalogue
        self._terrain = terrain

    def radar_range(self, unit: Unit) -> float:
        """0 while it is off."""
        facts = self._catalogue().unit_type(unit.type, unit.kind)
        return (unit.detection_range or facts.radar_range) if unit.emitting else 0

    def enemies(self, unit: Unit, radius: float) -> list[Unit]:
        """Nearest first, and whether or not it detects them."""
        if unit.side == "neutral":
            return []
        at = Point(x=unit.position.x, y=unit.position.y, z=unit.position.z)
        near = UnitFilter(side="red" if unit.side == "blue" else "blue", near=at, radius=max(radius, 0))
        return [
            each
            for each in self._world.units(near)
            if each.kind != "static" and not self._is_off(each.group, "visible")
        ]

    def around(self, unit: Unit, methods: int) -> dict[str, int]:
        """The enemies that it detects, each with the methods that do."""
        farthest = max((radius for method, radius, _ in self._sensors(unit) if method & methods), default=0)
        is_looking = farthest and not self._is_off(unit.group)
        return self.among(unit, self.enemies(unit, farthest), methods) if is_looking else {}

    def among(self, unit: Unit, enemies: list[Unit], methods: int = ANY_METHOD) -> dict[str, int]:
        found: dict[str, int] = {}
        for method, radius, kinds in self._sensors(unit):
            others = [each for each in enemies if each.kind in kinds] if method & methods else []
            if method == Method.RWR:
                others = [each for each in others if each.position.distance_to(unit.position) <= self.radar_range(each)]
            for each in detect([replace(unit, detection_range=radius, emitting=True)], others, self._terrain()):
                found[each.name] = found.get(each.name, 0) | method.value
        return found

    def _sensors(self, unit: Unit) -> Iterator[tuple[Method, float, tuple[str, ...]]]:
        """Each with its range, and the kinds of unit that it finds."""
        has = self._catalogue().unit_type(unit.type, unit.kind).sensors
        yield Method.VISUAL | Method.OPTIC, EYESIGHT_METRES, _ALL_KINDS
        if radius := self.radar_range(unit):
            yield Method.RADAR, radius, AIRCRAFT
        if "surface_radar" in has and unit.emitting:
            yield Method.RADAR, SURFACE_RADAR_METRES, ("ship",)
        if "optic" in has:
            yield Method.OPTIC, OPTIC_METRES, _ALL_KINDS
        if "irst" in has:
            yield Method.IRST, IRST_METRES, AIRCRAFT
        if "rwr" in has:
            yield Method.RWR, RWR_METRES, _ALL_KINDS
