"""The `world` service."""

import math
from collections.abc import Iterable

import msgspec

from hardpoint import HardpointError, PluginHandle, Record, suggest
from hardpoint_plugins.world.body import AT_REST, Body
from hardpoint_plugins.world.mirror import Mirror
from hardpoint_plugins.world.population import Population
from hardpoint_plugins.world.records import (
    Group,
    Metres,
    Name,
    Point,
    Position,
    Unit,
    UnitFilter,
    UnitSpec,
    Waypoint,
    Zone,
)
from hardpoint_plugins.world.roster import Roster

MAX_SPEED = 1e6


class RouteOptions(Record, frozen=True):
    loop: bool = False
    """Go round the route again and again."""


class World:
    """Units, players, zones and the ground. Units are named by their name, and have no owner."""

    def __init__(
        self, hp: PluginHandle, population: Population, roster: Roster, mirror: Mirror, zones: tuple[Zone, ...]
    ) -> None:
        self._hp = hp
        self._population = population
        self._bodies = population.bodies
        self._roster = roster
        self._mirror = mirror
        self._zones = zones
        self._warned: set[str | None] = set()

    def unit(self, name: str) -> Unit | None:
        """A live unit, or nothing."""
        body = self._bodies.get(name)
        return body.unit(self._population.now) if body else None

    def units(self, filter: UnitFilter | None = None) -> tuple[Unit, ...]:
        """The live units that match every key of the filter: oldest first, or with `near`, nearest first."""
        now, filter = self._population.now, filter or UnitFilter()
        if filter.near is None:
            if filter.radius is not None:
                raise HardpointError("world.units: a `radius` needs a `near` position to count from.")
            return tuple(body.unit(now) for body in _matching(self._bodies.values(), filter))
        centre, radius = self.locate(filter.near), math.inf if filter.radius is None else filter.radius
        units = [body.unit(now) for body in _matching(self._population.around(centre, radius), filter)]
        ranked = sorted((unit.position.distance_to(centre), unit.name, unit) for unit in units)
        return tuple(unit for distance, _, unit in ranked if distance <= radius)

    def names(self) -> tuple[str, ...]:
        """Of all live units, oldest first."""
        return tuple(self._bodies)

    def read(self, names: tuple[str, ...]) -> tuple[Unit, ...]:
        """Those of the named units that are live."""
        now = self._population.now
        return tuple([body.unit(now) for body in map(self._bodies.get, names) if body])

    def spawn(self, unit: UnitSpec) -> Unit:
        """Add a unit at once. If one of that name is live, this returns it and changes nothing."""
        return (self._bodies.get(unit.name) or self._roster.spawn(unit)).unit(self._population.now)

    def move(self, name: str, position: Point, heading: float | None = None) -> bool:
        """Put a unit somewhere else; it carries on to its next waypoint. False if it is not live, or is mirrored."""
        if body := self._writable(name):
            body.place(position, self._population.now)
            body.heading = body.heading if heading is None else heading % 360
            self._population.changed_course(body)
        return body is not None

    def route(self, name: str, waypoints: tuple[Waypoint, ...], options: RouteOptions | None = None) -> bool:
        """Give a unit a new route; an empty one halts it. False if it is not live, or is mirrored."""
        if body := self._writable(name):
            body.follow(waypoints, bool(options and options.loop), self._population.now)
            self._population.changed_course(body)
        return body is not None

    def steer(self, name: str, position: Point, velocity: Position, heading: float) -> bool:
        """Drop a unit's route, and let it drift on from a position. False if it is not live, or is mirrored."""
        if body := self._writable(name):
            if math.hypot(velocity.x, velocity.y, velocity.z) > MAX_SPEED:
                velocity = AT_REST  # it is being sent somewhere in no time, and will be placed there
            body.drift(position, velocity, heading, self._population.now)
            self._population.changed_course(body)
        return body is not None

    def waypoints_reached(self, name: str) -> int | None:
        """How many of its present route's waypoints a live unit has reached."""
        return self._bodies[name].waypoints_reached if name in self._bodies else None

    def destroy(self, name: str) -> bool:
        """False if the unit is not live, or is mirrored."""
        if body := self._writable(name):
            self._roster.remove(body, "destroyed")
        return body is not None

    def spawned_as(self, name: str) -> UnitSpec | None:
        """How a live unit was described when it appeared."""
        return self._bodies[name].spec if name in self._bodies else None

    def is_dead(self, name: str) -> bool:
        """Whether a unit of this name was live, and is no longer."""
        return name in self._roster.dead and name not in self._bodies

    def is_mirrored(self, name: str) -> bool:
        """Whether a recording or a live game controls this unit, so that mods cannot change it."""
        return name in self._mirror.players

    def projection(self) -> str | None:
        """The map's PROJ string, whose northing is x and easting is z; nothing if it lies nowhere on earth."""
        return self._mirror.projection

    def height(self, x: Metres, z: Metres) -> float:
        """The ground's height above sea level."""
        return self._population.terrain.height(x, z)

    def visible(self, a: Point, b: Point) -> bool:
        """Whether the straight line between two points clears the ground."""
        start, end = self.locate(a), self.locate(b)
        return self._population.terrain.visible(start.x, start.y, start.z, end.x, end.y, end.z)

    def heights(self, points: tuple[Point, ...]) -> tuple[float, ...]:
        """`height` for many points at once."""
        return tuple(self._population.terrain.heights([(point.x, point.z) for point in points]))

    def visible_from(self, a: Point, points: tuple[Point, ...]) -> tuple[bool, ...]:
        """`visible` from one point to each of many."""
        start = self.locate(a)
        rays = [(start.x, start.y, start.z, end.x, end.y, end.z) for end in map(self.locate, points)]
        return tuple(self._population.terrain.visible_all(rays))

    def locate(self, point: Point) -> Position:
        """The point with its `y` filled in."""
        return Position(point.x, self.height(point.x, point.z) if point.y is None else point.y, point.z)

    def player(self, player: str) -> Unit | None:
        """The unit that a player is in, or nothing."""
        body = self._roster.players.get(player)
        return body.unit(self._population.now) if body else None

    def players(self) -> tuple[str, ...]:
        """The names of the players who are in a unit."""
        return tuple(self._roster.players)

    def seats(self) -> tuple[str, ...]:
        """The units that exist only once a player joins them, and are free."""
        return tuple(name for name in self._roster.seats if name not in self._bodies)

    def join(self, player: Name, unit: str) -> Unit:
        """Put a player in a seat or a live unit, out of any that they were in."""
        body = self._bodies.get(unit)
        if body is None and unit not in self._roster.seats:
            raise HardpointError(
                f"there is no seat or live unit '{unit}'. {suggest(unit, [*self._roster.seats, *self._bodies])}"
            )
        if body and body.player not in (None, player):
            raise HardpointError(f"{body.player} is in {unit} already; choose another unit.")
        body = body or self._roster.spawn(msgspec.structs.replace(self._roster.seats[unit], player=None))
        if body.player is None:
            self._roster.seat(player, body)
        return body.unit(self._population.now)

    def leave(self, player: str) -> bool:
        """Take a player out of their unit. A seat goes with them. False if they are in none."""
        body = self._roster.players.get(player)
        if body is None or (self._mirror.players.get(body.name) == player and not self._writable(body.name)):
            return False
        self._roster.leave(player)
        return True

    def group(self, name: str) -> Group | None:
        """A group, or nothing."""
        specs = self._roster.groups.get(name)
        if not specs:
            return None
        leader = next(iter(specs.values()))
        active = any(unit in self._bodies for unit in specs)
        return Group(name, leader.side, leader.kind, tuple(specs), active, leader.route)

    def groups(self) -> tuple[Group, ...]:
        """Every group, including those not yet active."""
        return tuple(group for name in self._roster.groups if (group := self.group(name)))

    def activate(self, group: str) -> bool:
        """Bring in a late group. False if none of it was waiting."""
        if group not in self._roster.groups:
            raise HardpointError(f"there is no group '{group}'. {suggest(group, self._roster.groups)}")
        return self._roster.wake(self._roster.groups[group].values())

    def activate_due(self, time: float) -> bool:
        """Bring in the units whose `start_time` has come by that mission time. False if there are none."""
        return self._roster.wake(
            [spec for spec in self._roster.waiting.values() if not spec.late and spec.start_time <= time]
        )

    def zone(self, name: str) -> Zone | None:
        """A zone, or nothing."""
        return next((zone for zone in self._zones if zone.name == name), None)

    def zones(self) -> tuple[Zone, ...]:
        """Every zone."""
        return self._zones

    def _writable(self, name: str) -> Body | None:
        if not self.is_mirrored(name):
            return self._bodies.get(name)
        if (caller := self._hp.caller()) not in self._warned:
            self._warned.add(caller)
            self._hp.warn(
                f"{caller} tried to change '{name}', which a recording or a live game controls. "
                "Such calls return false and do nothing."
            )
        return None


def _matching(bodies: Iterable[Body], filter: UnitFilter) -> Iterable[Body]:
    for field in ("side", "kind", "type", "group"):
        if (wanted := getattr(filter, field)) is not None:
            bodies = [body for body in bodies if getattr(body, field) == wanted]
    return bodies if filter.attribute is None else [body for body in bodies if filter.attribute in body.attributes]
