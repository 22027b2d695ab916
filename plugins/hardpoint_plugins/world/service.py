"""The `world` service: it reads the state, and turns each call that would change it into an order."""

import math
from collections.abc import Callable
from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from hardpoint import Handle, HardpointError, PluginHandle, Record, suggest
from hardpoint_plugins.world import orders
from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.dispatcher import Dispatcher
from hardpoint_plugins.world.geometry import covers, is_polygon
from hardpoint_plugins.world.places import Places
from hardpoint_plugins.world.players import Players
from hardpoint_plugins.world.records import (
    Action,
    Blame,
    Group,
    Name,
    Point,
    Position,
    Unit,
    UnitFilter,
    UnitSpec,
    Waypoint,
    Zone,
    ZoneSpec,
)
from hardpoint_plugins.world.rulebook import Rulebook
from hardpoint_plugins.world.rules import feature
from hardpoint_plugins.world.search import search
from hardpoint_plugins.world.state import MAX_FLAGS, State

MAX_SPEED = 1e6
Power = Annotated[float, Meta(ge=0, le=1e9)]


class RouteOptions(Record, frozen=True):
    loop: bool = False
    """Go round the route again and again."""


class World(Places, Players):
    """Units, players, zones and the ground. Units are named by their name, and have no owner.

    A change is refused if the mod is not allowed to make it, or the unit's source cannot, as a recording never can.
    A live game acts a few frames later: true means that the order was sent, and `order_failed` may still follow.
    """

    def __init__(
        self,
        hp: PluginHandle,
        state: State,
        dispatcher: Dispatcher,
        rules: Rulebook,
        before_spawn: list[Callable[[str], None]],
    ) -> None:
        super().__init__(state, dispatcher, rules)
        self._hp = hp
        self._before_spawn = before_spawn

    def unit(self, name: str) -> Unit | None:
        """A live unit, or nothing."""
        body = self._bodies.get(name)
        return body.unit(self._population.now) if body else None

    def units(self, filter: UnitFilter | None = None) -> tuple[Unit, ...]:
        """The live units that match every key of the filter: oldest first, or with `near`, nearest first."""
        return tuple(map(Body.unit_at, *search(self._state, filter or UnitFilter())))

    def names(self) -> tuple[str, ...]:
        """Of all live units, oldest first."""
        return tuple(self._bodies)

    def read(self, names: tuple[str, ...]) -> tuple[Unit, ...]:
        """Those of the named units that are live."""
        now = self._population.now
        return tuple([body.unit(now) for body in map(self._bodies.get, names) if body])

    def spawn(self, unit: UnitSpec) -> Unit:
        """Add a unit, at once unless it is late or a free seat. If one of that name is live, this only returns it.

        A live game adds it later, with `unit_spawned`. There, even a refused call gives the unit as it was described.
        """
        for prepare in self._before_spawn:
            prepare(unit.name)
        if not self._state.will_be_live(unit.name):
            if unit.player:
                self._check_free_to_move(unit.player)
            if unit.follows:
                self._state.check_known(unit.follows)
            self._orders.spawn(orders.Spawn(unit))
        now = self._population.now
        awaited = self._state.awaited.coming.get(unit.name)
        body = None if awaited else self._bodies.get(unit.name)
        return (body or Body(awaited or unit, 0, self._population.terrain.height, now)).unit(now)

    def move(self, name: str, position: Point, heading: float | None = None) -> bool:
        """Put a unit somewhere else; it goes on to its next waypoint. False if refused, or there is no such unit."""
        return self._orders.give_to_unit(name, orders.Move(name, position, heading))

    def route(self, name: str, waypoints: tuple[Waypoint, ...], options: RouteOptions | None = None) -> bool:
        """Give a unit a new route; an empty one halts it. False if refused, or there is no such unit."""
        return self._orders.give_to_unit(name, orders.Route(name, waypoints, bool(options and options.loop)))

    def steer(self, name: str, position: Point, velocity: Position, heading: float) -> bool:
        """Drop a unit's route, and let it drift on from a position. False if refused, or there is no such unit."""
        if math.hypot(velocity.x, velocity.y, velocity.z) > MAX_SPEED:
            velocity = AT_REST  # it is being sent somewhere in no time, and will be placed there
        return self._orders.give_to_unit(name, orders.Steer(name, position, velocity, heading))

    def waypoints_reached(self, name: str) -> int | None:
        """How many of its present route's waypoints a simulated unit has reached. A game does not report this."""
        return self._bodies[name].waypoints_reached if name in self._bodies else None

    def destroy(self, name: str, blame: Blame | None = None) -> bool:
        """Kill a unit. False if refused, if a rule protects it, or if there is no such unit."""
        blame = self._checked(blame)
        return self._rules.allows_harm(name, blame) and self._orders.give_to_unit(name, orders.Destroy(name, blame))

    def remove(self, name: str) -> bool:
        """Take a unit away without a death, even one that is yet to come. False if refused, or it has gone."""
        state = self._state
        state.check_known(name)
        if name in state.awaited.late:
            return self._orders.give_to_game(name, orders.Remove(name))
        if name not in self._bodies and (name in state.waiting or name in state.seats):
            self._orders.simulate(orders.Remove(name))
            return True
        return self._orders.give_to_unit(name, orders.Remove(name))

    def damage(self, name: str, share: Annotated[float, Meta(ge=0)], blame: Blame | None = None) -> bool:
        """Take a share of full life, such as 0.25; with none left, it is destroyed.

        False if refused, if a rule protects it, or if it is not live.
        """
        self._state.check_known(name)
        order = orders.Damage(name, min(share, 1), self._checked(blame))
        return self._rules.allows_harm(name, order.blame) and self._orders.give_to_unit(name, order)

    def heal(self, name: str, share: Annotated[float, Meta(ge=0)] = 1) -> bool:
        """Give back a share of full life, by default all that is missing. False if refused, or it is not live."""
        self._state.check_known(name)
        return self._orders.give_to_unit(name, orders.Heal(name, min(share, 1)))

    def explode(self, position: Point, power: Power, blame: Blame | None = None) -> tuple[str, ...]:
        """Set off `power` kg of TNT. Gives the units in reach, nearest first. A live game judges the harm itself."""
        order = orders.Explode(self.locate(position), power, self._checked(blame))
        caught = [body for body, _ in self._orders.simulation.caught_in(order)]
        if not self._orders.permits(order.call):
            return ()
        if not self._orders.can(order.call) and (spared := [body.name for body in caught if body.from_game]):
            self._orders.warn_of_read_only(spared[0])
            caught = [body for body in caught if not body.from_game]
        self._orders.give(order)
        return tuple(body.name for body in caught)

    def set_emission(self, name: str, on: bool) -> bool:
        """Switch a unit's radar on or off. False if refused, or it is not live."""
        self._state.check_known(name)
        return self._orders.give_to_unit(name, orders.SetEmission(name, on))

    def flag(self, name: Name | int) -> float:
        """One of the mission's flags; 0 if it was never set. A live game's comes a few frames after its first read."""
        self._orders.watch_flag(str(name))
        flag = self._state.flags.get(str(name))
        return flag.value if flag else 0

    def set_flag(self, name: Name | int, value: float = 1) -> None:
        """Set a flag, for milestones, the mission's triggers and every mod. A live game gets it only if allowed."""
        if len(self._state.flags) >= MAX_FLAGS and str(name) not in self._state.flags:
            raise HardpointError(f"there are {MAX_FLAGS:,} flags already.")
        self._orders.set_flag(orders.SetFlag(str(name), value))

    def can(self, call: str, action: Action | None = None) -> bool:
        """Whether a call such as "spawn" or "luanti.give" takes effect here, for your mod. "forbid" takes an action."""
        if action and call != "forbid":
            raise HardpointError('only "forbid" takes an action, as in world.can("forbid", "dig").')
        if call not in (calls := self._orders.permissions.calls):
            raise HardpointError(f"'{call}' is no call that can need permission. {suggest(call, calls)}")
        return self._orders.can(call) and (action is None or self._orders.game_can(feature(action)))

    def spawned_as(self, name: str) -> UnitSpec | None:
        """How a live unit was described when it appeared. It is no longer `late`, so `spawn` brings it back at once."""
        return replace(self._bodies[name].spec, late=False) if name in self._bodies else None

    def is_dead(self, name: str) -> bool:
        """Whether a unit of this name was live, and is no longer."""
        return name not in self._bodies and self._state.remains(name) is not None

    def is_waiting(self, name: str) -> bool:
        """Whether a unit is yet to come: it is late, or its `start_time` is still ahead."""
        return name in self._state.waiting

    def is_mirrored(self, name: str) -> bool:
        """Whether a unit is a recording's or a live game's, and not the simulation's."""
        return name in self._bodies and self._bodies[name].from_game

    def group(self, name: str) -> Group | None:
        """A group, even one whose units are all dead; or nothing."""
        return self._state.groups.describe(name, self._bodies)

    def groups(self) -> tuple[Group, ...]:
        """Every group that has a unit which is live or yet to come."""
        names = [name for name, group in self._state.groups.by_name.items() if not group.finished]
        return tuple(group for name in names if (group := self.group(name)))

    def activate(self, group: str) -> bool:
        """Bring in a late group. False if refused, or none of it was waiting."""
        state, groups, order = self._state, self._state.groups.by_name, orders.Activate(group)
        coming = [spec for spec in state.awaited.coming.values() if (spec.group or spec.name) == group]
        if group not in groups and not coming:
            raise HardpointError(f"there is no group '{group}'. {suggest(group, groups)}")
        waiting = [unit for unit in groups[group].members if unit in state.waiting] if group in groups else []
        in_game = [unit for unit in waiting if unit in state.awaited.late] + [s.name for s in coming if s.late]
        if any(not state.waiting[unit].virtual for unit in waiting):
            self._orders.note_use(order.call)
        if in_host := any(unit not in state.awaited.late for unit in waiting):
            self._orders.simulate(order)
        return (bool(in_game) and self._orders.give_to_game(group, order)) or in_host

    def activate_due(self, time: float) -> bool:
        """Bring in the simulated units whose `start_time` has come by that mission time. False if there are none."""
        due = [spec for spec in self._state.waiting.values() if not spec.late and spec.start_time <= time]
        self._orders.simulation.wake(due)
        return bool(due)

    def zone(self, name: str) -> Zone | None:
        """A zone, where it is now; or nothing."""
        return self._state.zones.get(name)

    def zones(self) -> tuple[Zone, ...]:
        """Every zone."""
        return self._state.zones.all()

    def in_zone(self, name: str, zone: str) -> bool:
        """Whether a unit is live and in that zone, at any height."""
        self._state.check_known(name)
        shape, unit = self._state.zones.known(zone), self.unit(name)
        return unit is not None and covers(shape, unit.position.x, unit.position.z)

    def add_zone(self, zone: ZoneSpec) -> Handle:
        """Add a zone that is yours, in place of any of yours with that name. It goes when your mod does."""
        if not (zone.radius or is_polygon(zone.zone())):
            raise HardpointError(f"the zone '{zone.name}' is empty; give it a radius, or three corners or more.")
        if zone.follows:
            self._state.check_known(zone.follows)
        return self._state.zones.add(zone.zone(), self._hp.caller() or self._hp.id)

    def _checked(self, blame: Blame | None) -> Blame:
        if blame and blame.by:
            self._state.check_known(blame.by)
        if blame and blame.by_player:
            return replace(blame, by_player=self._state.people.spelt(blame.by_player))
        return blame or Blame()
