"""The private `_dcs_world` service: the world, in the terms that the Lua scripting environment asks in."""

import math
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Airfields, Catalogue
from hardpoint_plugins.dcs.miz.reader import Miz, MizGroup, MizPoint
from hardpoint_plugins.dcs.miz.scenario import move_to_airfields, name_everything, units_of
from hardpoint_plugins.dcs.scripting.controllers import Controllers, Switch
from hardpoint_plugins.dcs.scripting.detection import Detection
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.dcs.scripting.tasks import Tasks
from hardpoint_plugins.world import Metres, Point, UnitFilter, World, WorldAccess, Zone

WAITING = -1.0


class ScriptWorld:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        controllers: Controllers,
        spawns: Spawns,
        miz: Callable[[], Miz],
        catalogue: Callable[[], Catalogue],
        detection: Detection,
        tasks: Tasks,
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._weapons = access.weapons
        self._revision, self._fine_revision = access.revision, access.fine_revision
        self._controllers = controllers
        self._spawns = spawns
        self._miz = miz
        self._catalogue = catalogue
        self._detection = detection
        self._tasks = tasks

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
        found = self._controllers.group(group)
        return [name for name in found.units if self._world.spawned_as(name)] if found and found.active else []

    def fine_revision(self) -> int:
        """While it stays the same, so do `revision`, the flags, and the pose of each unit that stands still."""
        return self._fine_revision() + self._spawns.changes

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

    def add_group(self, group: MizGroup) -> dict[str, Any]:
        """As in the game, it replaces whatever has its names. Gives its units' names, and its route's id."""
        name_everything([group], [], lambda problem: self._hp.warn(f"the group '{group.name}' has {problem}"))
        move_to_airfields(group.points, group.units, self._airfields())
        specs = units_of(group, self._catalogue(), lambda _: None, self._controllers.simulates)
        namesake = None if group.kind == "static" else self._controllers.group(str(group.name))
        coming = self._spawns.coming_in(str(group.name)) if group.kind != "static" else []
        replaced = list(dict.fromkeys([*(namesake.units if namesake else ()), *(s.name for s in coming + specs)]))
        self._spawns.check_replaceable(replaced)
        route_id = 0
        if group.kind != "static":
            self._tasks.forget(str(group.name))
            route_id = self._controllers.begin(group)
        self._spawns.add(specs, replaced)
        return {"names": [spec.name for spec in specs], "route_id": route_id}

    def destroy(self, name: str) -> float | None:
        """Take a unit away, even one that the game is still making. Gives the seconds until it is gone, if it goes."""
        return self._spawns.destroy(name)

    def is_going(self, name: str) -> bool:
        return self._spawns.is_going(name)

    def activate(self, group: str) -> None:
        """Bring in a late group."""
        if coming := self._spawns.coming_in(group):
            self._spawns.activate(group)
            if any(spec.late for spec in coming) and not self._spawns.is_held(group):
                self._world.activate(group)
        elif (found := self._world.group(group)) and self._world.activate(group):
            for unit in found.units:
                self._controllers.take_effect(unit)

    def reached(self, group: str, route_id: int) -> int | None:
        """The last point of that route which the group has reached. Nothing once it has another."""
        return self._controllers.reached(group, route_id)

    def follow(self, group: str, points: list[MizPoint]) -> int:
        """Give it a new route, and get that route's id."""
        move_to_airfields(points, [], self._airfields())
        return self._controllers.follow(group, points)

    def go_to(self, group: str, point: Annotated[int, Meta(ge=1)]) -> None:
        """Send it on from that point of its route."""
        self._controllers.go_to(group, point)

    def halt(self, group: str) -> None:
        """Until its next order."""
        self._controllers.halt(group)

    def guard(self, group: str) -> None:
        """From now on it fires at the aircraft that it detects, whatever its task."""
        self._tasks.guard(group)

    def is_halted(self, group: str) -> bool:
        return self._controllers.is_halted(group)

    def resets(self, group: str) -> int:
        """How many times its waypoint's task has been dropped."""
        return self._controllers.resets(group)

    def rejoin(self, group: str) -> None:
        """Like `resume`, but an orbit that waits for its take-off is dropped too."""
        self._controllers.resume(group, keeps_orbit=False)

    def resume(self, group: str) -> None:
        """Send it on from where it halted."""
        self._controllers.resume(group)

    def orbit(
        self,
        group: str,
        race_track: bool,
        speed: Annotated[float, Meta(ge=0, le=1e6)] | None = None,
        altitude: Metres | None = None,
        point: MizPoint | None = None,
        second: MizPoint | None = None,
    ) -> int | None:
        """Until its next order. Gives the detour's id, or nothing if the group is not simulated."""
        return self._controllers.orbit(group, race_track, speed, altitude, [end for end in (point, second) if end])

    def land(self, group: str, point: MizPoint | None = None) -> int | None:
        """Likewise."""
        return self._controllers.land(group, point)

    def detour(self, group: str) -> int | None:
        """The id of the orbit or landing that it has left its route for."""
        return self._controllers.detour(group)

    def simulates(self) -> bool:
        """False with a live game or a recording."""
        return self._controllers.simulates

    def is_parked(self, name: str) -> bool:
        """Whether an AI aircraft stands on the ground at the end of its route."""
        unit = self._world.unit(name)
        return unit is not None and not (unit.player or self.is_under_way(name) or self._controllers.detour(unit.group))

    def is_under_way(self, name: str) -> bool:
        """Whether it flies, or has some of its route before it."""
        unit = self._world.unit(name)
        if unit is None or unit.in_air:
            return unit is not None
        group = self._world.group(unit.group)
        return group is not None and (self._world.waypoints_reached(name) or 0) < len(group.route)

    def set_speed(self, group: str, speed: Annotated[float, Meta(ge=0, le=1e6)]) -> None:
        """For the rest of its route."""
        self._controllers.adjust(group, speed, None)

    def set_altitude(self, group: str, altitude: Metres) -> None:
        """For the rest of its route."""
        self._controllers.adjust(group, None, altitude)

    def switch(self, group: str, switch: Switch, on: bool, unit: str | None = None) -> None:
        """Only emission is switched for one unit."""
        self._controllers.switch(group, switch, on, unit)

    def _airfields(self) -> Airfields:
        return self._catalogue().airfields(self._hp.use("dcs").theatre())
