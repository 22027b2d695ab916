"""What DCS scripts have told each group to do. It is kept once, for every DCS mod, and carried out by the world."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from msgspec import structs

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.reader import MizGroup, MizPoint
from hardpoint_plugins.dcs.miz.scenario import first_legs, waypoints_of
from hardpoint_plugins.dcs.scripting.flight_paths import (
    AIRCRAFT,
    CLIMB_METRES,
    CRUISE_SPEED,
    TAXI_SECONDS,
    Start,
    circuit,
    departure,
    start_of,
)
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import (
    Group,
    Position,
    RouteOptions,
    Unit,
    UnitDestroyed,
    UnitSpawned,
    UnitTookOff,
    Waypoint,
    World,
    WorldAccess,
)

Switch = Literal["emission", "ai", "alarm", "fire", "visible", "mortal"]
"""A radar is on only while the first three are."""


@dataclass
class GroupOrders:
    points: tuple[Waypoint, ...] = ()
    """Numbered from 1, which is where the group began."""
    route_id: int = 0
    """0 for the mission's own. A script runs the tasks on its waypoints only while the route is still its own."""
    first: int = 2
    """The point that the group was last sent to."""
    reached: int = 0
    halted: bool = False
    deferred: bool = False
    """It was sent or halted before it came in."""
    speed: float | None = None
    altitude: float | None = None
    off: frozenset[tuple[Switch, str | None]] = frozenset()
    """Each switch that is off, with its unit; or with None, for the whole group."""
    given: dict[str, tuple[Waypoint, ...]] = field(default_factory=dict)
    """Each unit's route as it was last sent, which shows when a mod has since given it another."""
    start: Start | None = None
    """Until it has taken off."""
    taxis_until: float = 0
    extra_legs: int = 0
    """How many it flies before the point that it was last sent to."""
    detour: tuple[Waypoint, ...] = ()
    """An orbit or a landing that it has left its route for."""
    detour_id: int = 0
    resets: int = 0
    mod: str | None = None
    """Who gave the last order. What waited for a unit to come in is done with that mod's permission."""


class Controllers:
    def __init__(self, hp: PluginHandle, access: WorldAccess, placed: list[MizGroup], spawns: Spawns) -> None:
        self._on_behalf_of = access.on_behalf_of
        self._source_status = access.source_status
        self._spawns = spawns
        self._hp = hp
        self._world: World = hp.use("world")
        self._orders: dict[str, GroupOrders] = {}
        self._placed = {group.name: group for group in placed}
        self._route_ids = itertools.count(1)
        hp.on("unit_spawned", self._spawned)
        hp.on("unit_destroyed", self._destroyed)
        hp.on("unit_took_off", self._took_off)
        access.orders.simulation.blast_shields.append(lambda group: self.is_off(group, "mortal"))
        self._group_of: dict[str, str] = {}
        """For the units of groups that have orders."""

    def place(self, group: MizGroup) -> None:
        """A group that is new in a saved `.miz`."""
        self._placed.setdefault(group.name, group)

    def group(self, name: str) -> Group | None:
        """As the game has it. There a static is in no group, though the world may have it in one of that name."""
        world = self._world
        group = world.group(name)
        if group is None or not group.active:
            return group
        live = {unit: spec.kind for unit in group.units if (spec := world.spawned_as(unit))}
        kinds = [kind for kind in live.values() if kind != "static"]
        units = tuple(unit for unit in group.units if live.get(unit) != "static")
        return structs.replace(group, units=units, kind=kinds[0] if kinds else group.kind, active=bool(kinds))

    def begin(self, group: MizGroup) -> int:
        """A script has added a group, which has none of its namesake's orders. Gives its route's id."""
        name = str(group.name)
        self._keep(name)
        self._orders[name] = orders = self._first_orders(group, next(self._route_ids))
        self._group_of |= {str(unit.name): name for unit in group.units}
        return orders.route_id

    def reached(self, name: str, route_id: int) -> int | None:
        """The last point of that route which the group has reached. Nothing once it has another."""
        orders = self._of(name)
        return orders.reached if orders.route_id == route_id else None

    def follow(self, name: str, points: list[MizPoint]) -> int:
        """As in the game, a route's first point is where the group is already. Gives the route's id."""
        known = next(iter(self._spawns.coming_in(name)), None) or self.group(name)
        waypoints, orders = waypoints_of(points, known.kind) if known else (), self._changing(name)
        orders.points, orders.route_id, orders.reached = waypoints, next(self._route_ids), 0
        orders.speed = orders.altitude = None
        self._send(name, orders, 1 if len(points) == 1 and not points[0].type.startswith("TakeOff") else 2)
        return orders.route_id

    def go_to(self, name: str, point: int) -> None:
        orders = self._changing(name)
        orders.reached = min(point - 1, len(orders.points))
        self._send(name, orders, point)

    def halt(self, name: str) -> None:
        self._send(name, self._changing(name), None)

    def divert(self, name: str, to: Position) -> None:
        """Aircraft leave their route, level and at their present speed, until they resume it."""
        orders, group = self._changing(name), self.group(name)
        orders.halted, orders.given, orders.detour = True, {}, ()
        for unit in self._world.read(group.units if group else ()):
            speed = math.hypot(unit.velocity.x, unit.velocity.z) or None
            route = (Waypoint(x=to.x, y=unit.position.y, z=to.z, speed=speed),)
            if self._world.route(unit.name, route):
                orders.given[unit.name] = route

    def resume(self, name: str, keeps_orbit: bool = True) -> None:
        orders = self._changing(name)
        waiting = orders.detour if keeps_orbit and orders.start and len(orders.detour) > 1 else ()  # until take-off
        self._send(name, orders, max(orders.reached + 1, orders.first))
        orders.halted, orders.detour = bool(waiting), waiting

    def adjust(self, name: str, speed: float | None, altitude: float | None) -> None:
        """This does not start a group that was halted."""
        orders = self._changing(name)
        orders.speed = orders.speed if speed is None else speed
        orders.altitude = orders.altitude if altitude is None else altitude
        if orders.detour:
            self._fly_detour(name, orders, orders.detour)
        elif not orders.halted:
            self.resume(name)

    @property
    def simulates(self) -> bool:
        """A live game flies its aircraft itself."""
        return not self._source_status()

    def orbit(
        self, name: str, race_track: bool, speed: float | None, altitude: float | None, ends: list[MizPoint]
    ) -> int | None:
        """Without `ends`, it is where the group is, and a race-track reaches to the next point of its route."""
        if not (leader := self._flight_leader(name)):
            return None
        orders, at = self._changing(name), leader.position
        first, *others = [Waypoint(x=end.x, z=end.y) for end in ends] or [Waypoint(x=at.x, z=at.z)]
        lowest = self._world.height(first.x, first.z) + CLIMB_METRES[leader.kind][1]
        altitude = altitude or (at.y if leader.in_air and orders.start is None else lowest)
        first = structs.replace(first, y=altitude, speed=speed or CRUISE_SPEED[leader.kind])
        second = next(iter(others or orders.points[orders.reached :]), None) if race_track else None
        orders.speed = orders.altitude = None
        orders.detour_id = next(self._route_ids)
        self._fly_detour(name, orders, circuit(first, second))
        return orders.detour_id

    def land(self, name: str, point: MizPoint | None) -> int | None:
        if not (leader := self._flight_leader(name)):
            return None
        orders = self._changing(name)
        x, z = (point.x, point.y) if point else (leader.position.x, leader.position.z)
        orders.detour_id = next(self._route_ids)
        self._fly_detour(name, orders, (Waypoint(x=x, y=0, z=z, speed=CRUISE_SPEED[leader.kind], above_ground=True),))
        return orders.detour_id

    def detour(self, name: str) -> int | None:
        """The id that `orbit` or `land` gave, while the group is still at it."""
        orders = self._of(name)
        return orders.detour_id if orders.detour else None

    def switch(self, name: str, switch: Switch, on: bool, unit: str | None) -> None:
        orders = self._orders.get(name) or self._changing(name)
        coming = tuple(spec.name for spec in self._spawns.coming_in(name))
        units = (unit,) if unit else coming or (group.units if (group := self.group(name)) else ())
        keys = {(switch, each) for each in units} if switch == "emission" else {(switch, None)}
        off = orders.off - keys if on else orders.off | keys
        if changed := off != orders.off:
            self._keep(name)
            orders.off, orders.mod = off, self._hp.calling_mod()
        if switch in ("emission", "ai", "alarm") and (changed or switch == "emission" or not on):
            for each in self._world.read(units):
                if each.emitting != _emits(orders, each.name):
                    self._world.set_emission(each.name, not each.emitting)
        if changed and switch == "ai":
            self.adjust(name, None, None)

    def is_off(self, name: str, switch: Switch = "ai") -> bool:
        return name in self._orders and (switch, None) in self._orders[name].off

    def is_halted(self, name: str) -> bool:
        return self._of(name).halted

    def drop_waypoint_task(self, name: str) -> None:
        self._changing(name).resets += 1

    def resets(self, name: str) -> int:
        return self._orders[name].resets if name in self._orders else 0

    def has_way_to_go(self, name: str) -> bool:
        orders = self._of(name)
        return bool(orders.detour) or (not orders.halted and max(orders.reached, 1) < len(orders.points))

    def take_effect(self, unit: str) -> None:
        """A late unit comes in with the route and the radar that it was told to have."""
        name = self._group_of.get(unit, "")
        orders = self._orders.get(name)
        if orders is None or not self._world.spawned_as(unit):
            return
        with self._on_behalf_of(orders.mod or self._hp.id):
            if not _emits(orders, unit):
                self._world.set_emission(unit, False)
            if orders.deferred:
                self._keep(name)
                self._send(name, orders, None if orders.halted else orders.first)

    def _flight_leader(self, name: str) -> Unit | None:
        group = self.group(name) if self.simulates else None
        return next(iter(self._world.read(group.units)), None) if group and group.kind in AIRCRAFT else None

    def _first_orders(self, group: MizGroup, route_id: int) -> GroupOrders:
        orders = GroupOrders(waypoints_of(group.points, group.kind), route_id, halted=group.uncontrolled)
        if self.simulates and (start := start_of(group)):
            orders.start = start if group.uncontrolled and not group.points[0].link else "hot"
            orders.extra_legs = len(first_legs(group))
            if start == "cold" and orders.extra_legs > 1:
                orders.taxis_until = (self._hp.now() if route_id else group.start_time) + TAXI_SECONDS
        return orders

    def _changing(self, name: str) -> GroupOrders:
        self._keep(name)
        orders = self._of(name)
        orders.mod = self._hp.calling_mod()
        return orders

    def _keep(self, name: str) -> None:
        if name in self._orders:
            self._hp.if_start_fails(partial(self._orders.__setitem__, name, replace(self._orders[name])))
        else:
            self._hp.if_start_fails(partial(self._forget, name))

    def _forget(self, name: str) -> None:
        self._orders.pop(name, None)

    def _of(self, name: str) -> GroupOrders:
        """Brought up to date with where the world has the group."""
        group, orders = self.group(name), self._orders.get(name)
        if orders is None:
            orders = self._first_orders(self._placed[name], 0) if name in self._placed else GroupOrders()
            if group:
                self._orders[name] = orders
                self._group_of |= dict.fromkeys(group.units, name)
        if group and group.active and not self._spawns.coming_in(name):
            self._catch_up(orders, group)
        return orders

    def _catch_up(self, orders: GroupOrders, group: Group) -> None:
        leader = next(spec for unit in group.units if (spec := self._world.spawned_as(unit)))
        is_leaders = group.route or group == self._world.group(group.name)  # and not a static namesake's
        if is_leaders and group.route != orders.given.get(leader.name, leader.route if orders.points else ()):
            start = Waypoint(x=leader.position.x, z=leader.position.z)
            orders.points, orders.route_id = (start, *group.route), next(self._route_ids)
            orders.first, orders.halted, orders.speed, orders.altitude = 2, False, None, None
            orders.extra_legs, orders.detour = 0, ()
            orders.given = orders.given | {leader.name: group.route}
        if not orders.halted:
            passed = max(0, (self._world.waypoints_reached(leader.name) or 0) - orders.extra_legs)
            orders.reached = min(len(orders.points), orders.first - 1 + passed)

    def _send(self, name: str, orders: GroupOrders, first: int | None) -> None:
        """With no point to go to, it halts. While its AI is off, it waits."""
        orders.halted, orders.first = first is None, first or orders.first
        group = self.group(name)
        units = self._world.read(group.units) if group and not self._spawns.coming_in(name) else ()
        orders.deferred = not units
        points = orders.points[first - 1 :] if first and not self.is_off(name) else ()
        leaves = first and units and (points or orders.start) and not self.is_off(name)
        legs = self._departure(units[0], orders, points) if leaves else ()
        orders.extra_legs, orders.detour = len(legs), ()
        self._route(units, orders, legs, points)

    def _fly_detour(self, name: str, orders: GroupOrders, detour: tuple[Waypoint, ...]) -> None:
        """One that has yet to take off does that first. One that is uncontrolled waits to be started."""
        group = self.group(name)
        units = self._world.read(group.units) if group else ()
        orders.halted, orders.detour, points = True, detour, () if self.is_off(name) else detour
        if units and not units[0].in_air and orders.start and len(detour) > 1:
            return
        legs = self._departure(units[0], orders, points) if units and len(points) == 1 else ()
        self._route(units, orders, legs, points, loop=len(points) > 1)

    def _departure(self, leader: Unit, orders: GroupOrders, points: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
        if leader.kind not in AIRCRAFT or leader.in_air or leader.player or not self.simulates:
            return ()
        if orders.start == "cold":
            orders.start, orders.taxis_until = "hot", self._hp.now() + TAXI_SECONDS
        at, to = leader.position, next(iter(points), None)
        return departure(
            leader.kind, at.x, at.z, math.radians(leader.heading), to, max(0, orders.taxis_until - self._hp.now())
        )

    def _route(
        self,
        units: Sequence[Unit],
        orders: GroupOrders,
        legs: tuple[Waypoint, ...],
        points: tuple[Waypoint, ...],
        loop: bool = False,
    ) -> None:
        routes = {
            unit.name: tuple(_for_unit(point, unit, units[0], orders) for point in legs + points) for unit in units
        }
        orders.given = {
            unit: route for unit, route in routes.items() if self._world.route(unit, route, RouteOptions(loop=loop))
        }

    def _took_off(self, event: UnitTookOff) -> None:
        """It begins the orbit that it was given on the ground. With nowhere to go, it circles."""
        unit = self._world.unit(event.unit) if self.simulates else None
        if not unit or unit.player or not (unit.group in self._orders or unit.group in self._placed):
            return
        orders = self._of(unit.group)
        if orders.start:
            with self._on_behalf_of(orders.mod or self._hp.id):
                if orders.detour:
                    orders.start = None
                    self._fly_detour(unit.group, orders, orders.detour)
                elif len(orders.points) == 1 and orders.first == 2:
                    self.orbit(unit.group, False, None, None, [])
            orders.start = None

    def _spawned(self, event: UnitSpawned) -> None:
        self.take_effect(event.unit)

    def _destroyed(self, event: UnitDestroyed) -> None:
        world = self._world
        if world.spawned_as(event.unit) or world.is_waiting(event.unit) or self._spawns.is_coming(event.unit):
            return  # a namesake has taken its place
        if (name := self._group_of.pop(event.unit, None)) and not self._spawns.coming_in(name):
            group = self.group(name)
            if not (group and (group.active or any(map(world.is_waiting, group.units)))):
                self._forget(name)


def _emits(orders: GroupOrders, unit: str) -> bool:
    return orders.off.isdisjoint({("emission", unit), ("ai", None), ("alarm", None)})


def _for_unit(point: Waypoint, unit: Unit, leader: Unit, orders: GroupOrders) -> Waypoint:
    """Each unit keeps its offset from the leader."""
    lands = point.above_ground and point.y == 0
    return structs.replace(
        point,
        x=point.x + unit.position.x - leader.position.x,
        y=point.y if orders.altitude is None or lands or unit.kind not in AIRCRAFT else orders.altitude,
        z=point.z + unit.position.z - leader.position.z,
        speed=point.speed if orders.speed is None else orders.speed,
    )
