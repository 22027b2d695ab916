"""What the Lua scripting environment asks about the world afresh each time. It is part of the `_dcs_world` service."""

import math
from collections.abc import Callable
from typing import Any

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.reader import Miz
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.combat.detection import Detection
from hardpoint_plugins.world import Point, UnitFilter, World, WorldAccess


class Questions:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        book: OrderBook,
        miz: Callable[[], Miz],
        detection: Detection,
    ) -> None:
        self._world: World = hp.use("world")
        self._weapons = access.weapons
        self._book = book
        self._miz = miz
        self._detection = detection

    def placed_groups(self) -> list[dict[str, Any]]:
        """Where each group and unit is in the mission's table, and its name in the world."""
        return [
            {"side": group.side, "country": group.country, "kind": group.kind, "key": group.key, "name": group.name}
            | {"keys": [unit.key for unit in group.units], "names": [unit.name for unit in group.units]}
            for group in self._miz().groups
            if not group.dead
        ]

    def placed_zones(self) -> list[dict[str, Any]]:
        """Likewise for each zone."""
        return [{"key": zone.key, "name": zone.name} for zone in self._miz().zones]

    def weapon_pose(self, id: int) -> tuple[float, ...] | None:
        """As a unit's pose, while it flies."""
        for weapon in self._weapons():
            if weapon.id == id:
                at, going = weapon.position, weapon.velocity
                return at.x, at.y, at.z, going.x, going.y, going.z, math.atan2(going.z, going.x)
        return None

    def near(self, point: Point, radius: float) -> tuple[str, ...]:
        """The names of the units within `radius`, nearest first."""
        return tuple(unit.name for unit in self._world.units(UnitFilter(near=point, radius=max(radius, 0))))

    def detect(self, names: tuple[str, ...], methods: int) -> list[tuple[str, int]]:
        """The enemies that those units detect, each with the sum of the `Controller.Detection` methods that do."""
        found: dict[str, int] = {}
        for unit in self._world.read(names):
            for name, by in self._detection.around(unit, methods).items():
                found[name] = found.get(name, 0) | by
        return list(found.items())

    def simulates(self) -> bool:
        """False with a live game or a recording."""
        return self._book.simulates

    def is_parked(self, name: str) -> bool:
        """Whether an AI aircraft stands on the ground at the end of its route."""
        unit = self._world.unit(name)
        return unit is not None and not (unit.player or self.is_under_way(name) or self._book.of(unit.group).detour)

    def is_under_way(self, name: str) -> bool:
        """Whether it flies, or has some of its route before it."""
        unit = self._world.unit(name)
        if unit is None or unit.in_air:
            return unit is not None
        group = self._world.group(unit.group)
        return group is not None and (self._world.waypoints_reached(name) or 0) < len(group.route)
