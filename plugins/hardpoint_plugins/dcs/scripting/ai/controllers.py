"""The orders that scripts give a group's controller. Its functions are part of the `_dcs_world` service."""

from collections.abc import Callable
from typing import Annotated

from msgspec import Meta, structs

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.catalogue.types import Airfields
from hardpoint_plugins.dcs.miz.flight_paths import AIRCRAFT, CLIMB_METRES, CRUISE_SPEED, circuit
from hardpoint_plugins.dcs.miz.reader import MizPoint
from hardpoint_plugins.dcs.miz.scenario import move_to_airfields, waypoints_of
from hardpoint_plugins.dcs.scripting.ai.order_book import GroupOrders, OrderBook, Switch
from hardpoint_plugins.dcs.scripting.ai.router import Router
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import Metres, Unit, UnitSpawned, UnitTookOff, Waypoint, World, WorldAccess

Speed = Annotated[float, Meta(ge=0, le=1e6)]


class Controllers:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        book: OrderBook,
        router: Router,
        spawns: Spawns,
        airfields: Callable[[], Airfields],
    ) -> None:
        self._hp = hp
        self._world: World = hp.use("world")
        self._on_behalf_of = access.on_behalf_of
        self._book = book
        self._router = router
        self._spawns = spawns
        self._airfields = airfields
        hp.on("unit_spawned", self._spawned)
        hp.on("unit_took_off", self._took_off)

    def activate(self, group: str) -> None:
        """Bring in a late group."""
        if coming := self._spawns.coming_in(group):
            self._spawns.activate(group)
            if any(spec.late for spec in coming) and not self._spawns.is_held(group):
                self._world.activate(group)
        elif (found := self._world.group(group)) and self._world.activate(group):
            for unit in found.units:
                self._take_effect(unit)

    def follow(self, name: str, points: list[MizPoint]) -> int:
        """As in the game, a route's first point is where the group is already. Gives the route's id."""
        move_to_airfields(points, [], self._airfields())
        known = next(iter(self._spawns.coming_in(name)), None) or self._book.group(name)
        waypoints, orders = waypoints_of(points, known.kind) if known else (), self._book.changing(name)
        orders.points, orders.route_id, orders.reached = waypoints, self._book.new_id(), 0
        orders.speed = orders.altitude = None
        self._router.send(name, orders, 1 if len(points) == 1 and not points[0].type.startswith("TakeOff") else 2)
        return orders.route_id

    def go_to(self, name: str, point: Annotated[int, Meta(ge=1)]) -> None:
        """Send it on from that point of its route."""
        orders = self._book.changing(name)
        orders.reached = min(point - 1, len(orders.points))
        self._router.send(name, orders, point)

    def halt(self, name: str) -> None:
        self._router.send(name, self._book.changing(name), None)

    def resume(self, name: str, keeps_orbit: bool = True) -> None:
        orders = self._book.changing(name)
        waiting = orders.detour if keeps_orbit and orders.start and len(orders.detour) > 1 else ()  # until take-off
        self._router.send(name, orders, max(orders.reached + 1, orders.first))
        orders.halted, orders.detour = bool(waiting), waiting

    def rejoin(self, name: str) -> None:
        """Like `resume`, but an orbit that waits for its take-off is dropped too."""
        self.resume(name, keeps_orbit=False)

    def set_speed(self, name: str, speed: Speed) -> None:
        self._adjust(name, speed, None)

    def set_altitude(self, name: str, altitude: Metres) -> None:
        self._adjust(name, None, altitude)

    def orbit(
        self,
        name: str,
        race_track: bool,
        speed: Speed | None = None,
        altitude: Metres | None = None,
        point: MizPoint | None = None,
        second: MizPoint | None = None,
    ) -> int | None:
        """Gives the detour's id, or nothing if the group is not simulated.

        Without points, it is where the group is, and a race-track reaches to the next point of its route.
        """
        if not (leader := self._flight_leader(name)):
            return None
        orders, at = self._book.changing(name), leader.position
        first, *others = [Waypoint(x=end.x, z=end.y) for end in (point, second) if end] or [Waypoint(x=at.x, z=at.z)]
        lowest = self._world.height(first.x, first.z) + CLIMB_METRES[leader.kind][1]
        altitude = altitude or (at.y if leader.in_air and orders.start is None else lowest)
        first = structs.replace(first, y=altitude, speed=speed or CRUISE_SPEED[leader.kind])
        far_end = next(iter(others or orders.points[orders.reached :]), None) if race_track else None
        orders.speed = orders.altitude = None
        orders.detour_id = self._book.new_id()
        self._router.fly_detour(name, orders, circuit(first, far_end))
        return orders.detour_id

    def land(self, name: str, point: MizPoint | None = None) -> int | None:
        """Likewise."""
        if not (leader := self._flight_leader(name)):
            return None
        orders = self._book.changing(name)
        x, z = (point.x, point.y) if point else (leader.position.x, leader.position.z)
        orders.detour_id = self._book.new_id()
        self._router.fly_detour(
            name, orders, (Waypoint(x=x, y=0, z=z, speed=CRUISE_SPEED[leader.kind], above_ground=True),)
        )
        return orders.detour_id

    def detour(self, name: str) -> int | None:
        """The id that `orbit` or `land` gave, while the group is still at it."""
        orders = self._book.of(name)
        return orders.detour_id if orders.detour else None

    def switch(self, name: str, switch: Switch, on: bool, unit: str | None = None) -> None:
        """Only emission is switched for one unit."""
        orders = self._book.orders.get(name) or self._book.changing(name)
        coming = tuple(spec.name for spec in self._spawns.coming_in(name))
        units = (unit,) if unit else coming or (group.units if (group := self._book.group(name)) else ())
        keys = {(switch, each) for each in units} if switch == "emission" else {(switch, None)}
        off = orders.off - keys if on else orders.off | keys
        if changed := off != orders.off:
            self._book.keep(name)
            orders.off, orders.mod = off, self._hp.calling_mod()
        if switch in ("emission", "ai", "alarm") and (changed or switch == "emission" or not on):
            for each in self._world.read(units):
                if each.emitting != _emits(orders, each.name):
                    self._world.set_emission(each.name, not each.emitting)
        if changed and switch == "ai":
            self._adjust(name, None, None)

    def is_halted(self, name: str) -> bool:
        return self._book.of(name).halted

    def resets(self, name: str) -> int:
        """How many times its waypoint's task has been dropped."""
        return self._book.orders[name].resets if name in self._book.orders else 0

    def _take_effect(self, unit: str) -> None:
        """A late unit comes in with the route and the radar that it was told to have."""
        name = self._book.group_of.get(unit, "")
        orders = self._book.orders.get(name)
        if orders is None or not self._world.spawned_as(unit):
            return
        with self._on_behalf_of(orders.mod or self._hp.id):
            if not _emits(orders, unit):
                self._world.set_emission(unit, False)
            if orders.deferred:
                self._book.keep(name)
                self._router.send(name, orders, None if orders.halted else orders.first)

    def _adjust(self, name: str, speed: float | None, altitude: float | None) -> None:
        """This does not start a group that was halted."""
        orders = self._book.changing(name)
        orders.speed = orders.speed if speed is None else speed
        orders.altitude = orders.altitude if altitude is None else altitude
        if orders.detour:
            self._router.fly_detour(name, orders, orders.detour)
        elif not orders.halted:
            self.resume(name)

    def _flight_leader(self, name: str) -> Unit | None:
        group = self._book.group(name) if self._book.simulates else None
        return next(iter(self._world.read(group.units)), None) if group and group.kind in AIRCRAFT else None

    def _took_off(self, event: UnitTookOff) -> None:
        """It begins the orbit that it was given on the ground. With nowhere to go, it circles."""
        unit = self._world.unit(event.unit) if self._book.simulates else None
        if not unit or unit.player or not (unit.group in self._book.orders or unit.group in self._book.placed):
            return
        orders = self._book.of(unit.group)
        if orders.start:
            with self._on_behalf_of(orders.mod or self._hp.id):
                if orders.detour:
                    orders.start = None
                    self._router.fly_detour(unit.group, orders, orders.detour)
                elif len(orders.points) == 1 and orders.first == 2:
                    self.orbit(unit.group, False)
            orders.start = None

    def _spawned(self, event: UnitSpawned) -> None:
        self._take_effect(event.unit)


def _emits(orders: GroupOrders, unit: str) -> bool:
    return orders.off.isdisjoint({("emission", unit), ("ai", None), ("alarm", None)})
