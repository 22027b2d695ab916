"""The world's data. Metres, seconds and degrees; x is north, y is up and z is east."""

import math
from statistics import fmean
from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from hardpoint import BadValue, Record

Side = Literal["red", "blue", "neutral"]
Kind = Literal["plane", "helicopter", "vehicle", "ship", "static"]
Fate = Literal["destroyed", "vacated", "removed"]
Action = Literal["connect", "seat", "chat", "harm", "dig", "place"]
Cause = Literal["seated", "respawned", "found"]
Metres = Annotated[float, Meta(ge=-1e9, le=1e9)]
Name = Annotated[str, Meta(min_length=1, max_length=200)]


class Position(Record, frozen=True):
    """A place, or a velocity."""

    x: float
    y: float
    z: float

    def distance_to(self, other: "Position") -> float:
        return math.hypot(self.x - other.x, self.y - other.y, self.z - other.z)


class Point(Record, frozen=True, kw_only=True):
    """A position as mods give it. Without `y` it is on the ground."""

    x: Metres
    y: Metres | None = None
    z: Metres


NO_OFFSET = Point(x=0, z=0)


class Waypoint(Record, frozen=True, kw_only=True):
    """Without `y`, a flying aircraft keeps its altitude. Without `speed`, the last one given holds."""

    x: Metres
    y: Metres | None = None
    z: Metres
    speed: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    above_ground: bool = False


class UnitSpec(Record, frozen=True):
    """A unit as `[[world.units]]` and `world.spawn` describe it."""

    guessed_keys: ClassVar = {
        **dict.fromkeys(("at", "zone", "pos", "x", "z"), "Write its place as position = { x = 0, z = 0 }."),
        **dict.fromkeys(("waypoints", "path", "speed"), "Write its way as route = [{ x = 900, z = 0, speed = 10 }]."),
        **dict.fromkeys(("team", "coalition"), 'Write side = "red".'),
    }

    name: Name
    side: Side
    kind: Kind
    position: Point
    type: Name | None = None
    """By default, the kind."""
    attributes: tuple[Name, ...] = ()
    """The kind's own (`Planes`, `Helicopters`, `Vehicles` or `Ships`) is added, unless these include `Infantry`."""
    player: Name | None = None
    route: tuple[Waypoint, ...] = ()
    loop: bool = False
    """Go round the route again and again."""
    heading: float = 0
    above_ground: bool = False
    """`position.y` is counted from the ground."""
    group: Name | None = None
    """By default, the unit's name."""
    seat: bool = False
    """It exists only while a player is in it."""
    late: bool = False
    """It exists only once its group is activated."""
    start_time: float = 0
    """It exists only from this many seconds on."""
    detection_range: Annotated[float, Meta(ge=0, le=1e7)] = 0
    """Of its radar, if it has one. Radars decide what the `picture` service shows."""
    follows: Name | None = None
    """A unit that carries it, such as a ship, until it is moved or given a route."""
    offset: Point = NO_OFFSET
    """Its place on that unit: `x` ahead, `y` up and `z` to the right."""
    virtual: bool = False
    """It exists in the host alone, where a live game's players do not see it. It needs no permission."""

    def __post_init__(self) -> None:
        if self.virtual and (self.player or self.seat):
            raise BadValue("is virtual, so it cannot hold a player; drop `player` and `seat`, or `virtual`")


class Unit(Record, frozen=True):
    """A live unit, as it was when it was read."""

    name: str
    side: Side
    kind: Kind
    type: str
    attributes: tuple[str, ...]
    position: Position
    velocity: Position
    heading: float
    player: str | None
    group: str
    detection_range: float
    life: float = 1
    """From 1 down to 0."""
    in_air: bool = False
    emitting: bool = True
    """False once its radar has been switched off."""


class UnitFilter(Record, frozen=True):
    """A unit must match every key that is given."""

    side: Side | None = None
    kind: Kind | None = None
    type: str | None = None
    attribute: str | None = None
    group: str | None = None
    near: Point | None = None
    radius: Annotated[float, Meta(ge=0)] | None = None
    """With `near`: only units within this many metres, in 3D, nearest first."""
    zone: str | None = None


class Group(Record, frozen=True):
    name: str
    side: Side
    kind: Kind
    units: tuple[str, ...]
    """Its units, live or not. Of the dead, only the last 200 are listed."""
    active: bool
    """Whether any of them is live."""
    route: tuple[Waypoint, ...]
    """Of its first live unit."""


NO_PLAYER = ""
"""As `by_player`, it says that nobody was in the unit, whoever is in it now."""


class Blame(Record, frozen=True):
    by: Name | None = None
    """The unit that did it."""
    weapon: Name | None = None
    by_player: Name | None = None
    """By default, whoever is in that unit."""
    by_side: Side | None = None
    """By default, that unit's side, or else that player's."""


class Weapon(Record, frozen=True):
    """A weapon in flight."""

    id: int
    weapon: str
    by: str | None
    position: Position
    velocity: Position
    side: Side | None = None
    """Its shooter's at the launch, if a live unit fired it."""
    target: str | None = None
    """The unit that it was fired at, if that is known."""


class Zone(Record, frozen=True):
    """A circle, or with `corners` a polygon."""

    name: Name
    x: Metres
    z: Metres
    radius: Annotated[float, Meta(ge=0)] = 0
    corners: tuple[Point, ...] = ()
    follows: Name | None = None
    """A unit that it moves and turns with."""
    offset: Point = NO_OFFSET
    """From that unit to its centre: `x` ahead and `z` to the right."""


class ZoneSpec(Record, frozen=True):
    """A zone as `[[world.zones]]` and `world.add_zone` describe it."""

    name: Name
    x: Metres | None = None
    """Its centre. A polygon, or a zone that follows a unit, needs none."""
    z: Metres | None = None
    radius: Annotated[float, Meta(ge=0)] = 0
    corners: tuple[Point, ...] = ()
    follows: Name | None = None
    """A unit that it is centred on, and turns with. `corners` then lie as they would with that unit heading north."""
    offset: Point = NO_OFFSET
    """From that unit to its centre: `x` ahead and `z` to the right."""

    def __post_init__(self) -> None:
        if (self.x is None or self.z is None) and not (self.corners or self.follows):
            raise BadValue("lacks x or z; give its centre, its corners, or a unit that it follows")

    def zone(self) -> Zone:
        corners = (NO_OFFSET,) if self.follows else self.corners
        x = fmean(corner.x for corner in corners) if self.x is None else self.x
        z = fmean(corner.z for corner in corners) if self.z is None else self.z
        return Zone(self.name, x, z, self.radius, self.corners, self.follows, self.offset)


class Bullseye(Record, frozen=True):
    """The point from which a side gives bearings and ranges."""

    side: Side
    x: Metres
    z: Metres


class Scenario(Record, frozen=True):
    """What a world source starts the world with."""

    units: tuple[UnitSpec, ...] = ()
    zones: tuple[Zone, ...] = ()
    projection: str | None = None
    """The map's PROJ string, whose northing is x and easting is z."""
    places: tuple[Zone, ...] = ()
    """Airfields, as circles, which name where an aircraft takes off or lands."""
    bullseyes: tuple[Bullseye, ...] = ()
