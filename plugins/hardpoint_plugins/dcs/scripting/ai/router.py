"""Turns a group's orders into the routes that the world moves its units along."""

import math
from collections.abc import Sequence

from msgspec import structs

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT, TAXI_SECONDS, departure
from hardpoint_plugins.dcs.scripting.ai.order_book import GroupOrders, OrderBook
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import Position, RouteOptions, Unit, Waypoint, World


class Router:
    def __init__(self, hp: PluginHandle, book: OrderBook, spawns: Spawns) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._book = book
        self._spawns = spawns

    def send(self, name: str, orders: GroupOrders, first: int | None) -> None:
        """With no point to go to, it halts. While its AI is off, it waits."""
        orders.halted, orders.first = first is None, first or orders.first
        group = self._book.group(name)
        units = self._world.read(group.units) if group and not self._spawns.coming_in(name) else ()
        orders.deferred = not units
        points = orders.points[first - 1 :] if first and not self._book.is_off(name) else ()
        leaves = first and units and (points or orders.start) and not self._book.is_off(name)
        legs = self._departure(units[0], orders, points) if leaves else ()
        orders.extra_legs, orders.detour = len(legs), ()
        self._route(units, orders, legs, points)

    def fly_detour(self, name: str, orders: GroupOrders, detour: tuple[Waypoint, ...]) -> None:
        """One that has yet to take off does that first. One that is uncontrolled waits to be started."""
        group = self._book.group(name)
        units = self._world.read(group.units) if group else ()
        orders.halted, orders.detour, points = True, detour, () if self._book.is_off(name) else detour
        if units and not units[0].in_air and orders.start and len(detour) > 1:
            return
        legs = self._departure(units[0], orders, points) if units and len(points) == 1 else ()
        self._route(units, orders, legs, points, loop=len(points) > 1)

    def divert(self, name: str, to: Position) -> None:
        """Aircraft leave their route, level and at their present speed, until they resume it."""
        orders, group = self._book.changing(name), self._book.group(name)
        orders.halted, orders.given, orders.detour = True, {}, ()
        for unit in self._world.read(group.units if group else ()):
            speed = math.hypot(unit.velocity.x, unit.velocity.z) or None
            route = (Waypoint(x=to.x, y=unit.position.y, z=to.z, speed=speed),)
            if self._world.route(unit.name, route):
                orders.given[unit.name] = route

    def _departure(self, leader: Unit, orders: GroupOrders, points: tuple[Waypoint, ...]) -> tuple[Waypoint, ...]:
        if leader.kind not in AIRCRAFT or leader.in_air or leader.player or not self._book.simulates:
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
