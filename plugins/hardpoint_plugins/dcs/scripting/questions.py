"""What the Lua scripting environment asks about the world. Its functions are part of the `_dcs_world` service."""

import math
from collections.abc import Callable
from typing import Any

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.reader import Miz
from hardpoint_plugins.dcs.scripting.ai.order_book import OrderBook
from hardpoint_plugins.dcs.scripting.combat.detection import Detection
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import Point, UnitFilter, World, WorldAccess, Zone

WAITING = -1.0


class Questions:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        book: OrderBook,
        spawns: Spawns,
        miz: Callable[[], Miz],
        detection: Detection,
    ) -> None:
        self._world: World = hp.use("world")
        self._weapons = access.weapons
        self._revision, self._fine_revision = access.revision, access.fine_revision
        self._book = book
        self._spawns = spawns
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

    def revision(self) -> int:
        """While it stays the same, so do the next five answers."""
        return self._revision() + self._spawns.changes

    def life(self, name: str) -> float:
        """Above 0 for a live unit, -1 for one that is yet to come, and otherwise 0."""
        if self._spawns.is_coming(name):
            return WAITING
        unit = self._world.unit(name)
        return max(unit.life, 1e-9) if unit else WAITING if self._world.is_waiting(name) else 0

    def in_air(self, name: str) -> bool:
        """False unless it is live."""
        unit = self._world.unit(name)
        return unit is not None and unit.in_air

    def player_in(self, name: str) -> str | None:
        """Who is in a live unit."""
        unit = self._world.unit(name)
        return unit.player if unit else None

    def zone(self, name: str) -> Zone | None:
        """One that follows a unit is right only for this instant."""
        return self._world.zone(name)

    def live_members(self, group: str) -> list[str]:
        """The names of a group's live units."""
        found = self._book.group(group)
        return [name for name in found.units if self._world.spawned_as(name)] if found and found.active else []

    def fine_revision(self) -> int:
        """While it stays the same, so do `revision`, the flags, `progress`, and the pose of a unit that is still."""
        return self._fine_revision() + self._spawns.changes + self._book.changes

    def progress(self, group: str) -> tuple[int, int]:
        """Its route's id, and the last point of that route which it has reached."""
        orders = self._book.of(group)
        return orders.route_id, orders.reached

    def pose(self, name: str) -> tuple[float, ...] | None:
        """A live unit's position, velocity and heading in radians, as seven numbers."""
        unit = self._world.unit(name)
        if unit is None:
            return None
        at, going = unit.position, unit.velocity
        return at.x, at.y, at.z, going.x, going.y, going.z, math.radians(unit.heading)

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
