"""What DCS scripts have told each group to do. It is kept once, for every DCS mod."""

import itertools
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from msgspec import structs

from hardpoint import PluginHandle
from hardpoint_plugins.dcs.miz.flight_paths import TAXI_SECONDS, Start, start_of
from hardpoint_plugins.dcs.miz.reader import MizGroup
from hardpoint_plugins.dcs.miz.scenario import first_legs, waypoints_of
from hardpoint_plugins.dcs.scripting.spawns import Spawns
from hardpoint_plugins.world import Group, UnitDestroyed, Waypoint, World, WorldAccess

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


class OrderBook:
    def __init__(self, hp: PluginHandle, access: WorldAccess, placed: list[MizGroup], spawns: Spawns) -> None:
        self.orders: dict[str, GroupOrders] = {}
        self.placed = {group.name: group for group in placed}
        self.group_of: dict[str, str] = {}
        """For the units of groups that have orders."""
        self.changes = 0
        """Goes up whenever orders may have been given or dropped."""
        self._hp = hp
        self._world: World = hp.use("world")
        self._source_status = access.source_status
        self._spawns = spawns
        self._ids = itertools.count(1)
        hp.on("unit_destroyed", self._destroyed)
        access.orders.simulation.blast_shields.append(lambda group: self.is_off(group, "mortal"))

    def place(self, group: MizGroup) -> None:
        """A group that is new in a saved `.miz`."""
        self.placed.setdefault(group.name, group)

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

    @property
    def simulates(self) -> bool:
        """A live game flies its aircraft itself."""
        return not self._source_status()

    def new_id(self) -> int:
        """For a route or a detour."""
        return next(self._ids)

    def begin(self, group: MizGroup) -> int:
        """A script has added a group, which has none of its namesake's orders. Gives its route's id."""
        name = str(group.name)
        self.keep(name)
        self.orders[name] = orders = self._first_orders(group, self.new_id())
        self.group_of |= {str(unit.name): name for unit in group.units}
        return orders.route_id

    def of(self, name: str) -> GroupOrders:
        """Brought up to date with where the world has the group."""
        group, orders = self.group(name), self.orders.get(name)
        if orders is None:
            orders = self._first_orders(self.placed[name], 0) if name in self.placed else GroupOrders()
            if group:
                self.orders[name] = orders
                self.group_of |= dict.fromkeys(group.units, name)
        if group and group.active and not self._spawns.coming_in(name):
            self._catch_up(orders, group)
        return orders

    def changing(self, name: str) -> GroupOrders:
        """Like `of`, for the calling mod to change."""
        self.keep(name)
        orders = self.of(name)
        orders.mod = self._hp.calling_mod()
        return orders

    def keep(self, name: str) -> None:
        """Call this before changing a group's orders, so that a failed start puts them back."""
        self.changes += 1
        if name in self.orders:
            self._hp.if_start_fails(partial(self._put_back, name, replace(self.orders[name])))
        else:
            self._hp.if_start_fails(partial(self._forget, name))

    def is_off(self, name: str, switch: Switch = "ai") -> bool:
        return name in self.orders and (switch, None) in self.orders[name].off

    def has_way_to_go(self, name: str) -> bool:
        orders = self.of(name)
        return bool(orders.detour) or (not orders.halted and max(orders.reached, 1) < len(orders.points))

    def drop_waypoint_task(self, name: str) -> None:
        self.changing(name).resets += 1

    def _first_orders(self, group: MizGroup, route_id: int) -> GroupOrders:
        orders = GroupOrders(waypoints_of(group.points, group.kind), route_id, halted=group.uncontrolled)
        if self.simulates and (start := start_of(group)):
            orders.start = start if group.uncontrolled and not group.points[0].link else "hot"
            orders.extra_legs = len(first_legs(group))
            if start == "cold" and orders.extra_legs > 1:
                orders.taxis_until = (self._hp.now() if route_id else group.start_time) + TAXI_SECONDS
        return orders

    def _put_back(self, name: str, orders: GroupOrders) -> None:
        self.changes += 1
        self.orders[name] = orders

    def _forget(self, name: str) -> None:
        self.changes += 1
        self.orders.pop(name, None)

    def _catch_up(self, orders: GroupOrders, group: Group) -> None:
        leader = next(spec for unit in group.units if (spec := self._world.spawned_as(unit)))
        is_leaders = group.route or group == self._world.group(group.name)  # and not a static namesake's
        if is_leaders and group.route != orders.given.get(leader.name, leader.route if orders.points else ()):
            start = Waypoint(x=leader.position.x, z=leader.position.z)
            orders.points, orders.route_id = (start, *group.route), self.new_id()
            orders.first, orders.halted, orders.speed, orders.altitude = 2, False, None, None
            orders.extra_legs, orders.detour = 0, ()
            orders.given = orders.given | {leader.name: group.route}
        if not orders.halted:
            passed = max(0, (self._world.waypoints_reached(leader.name) or 0) - orders.extra_legs)
            orders.reached = min(len(orders.points), orders.first - 1 + passed)

    def _destroyed(self, event: UnitDestroyed) -> None:
        world = self._world
        if world.spawned_as(event.unit) or world.is_waiting(event.unit) or self._spawns.is_coming(event.unit):
            return  # a namesake has taken its place
        if (name := self.group_of.pop(event.unit, None)) and not self._spawns.coming_in(name):
            group = self.group(name)
            if not (group and (group.active or any(map(world.is_waiting, group.units)))):
                self._forget(name)
