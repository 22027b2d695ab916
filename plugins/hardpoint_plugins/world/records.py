"""The world's data and events. Metres, seconds and degrees; x is north, y is up and z is east."""

import math
from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import Event, Record

Side = Literal["red", "blue", "neutral"]
Kind = Literal["plane", "helicopter", "vehicle", "ship", "static"]
Fate = Literal["destroyed", "vacated", "removed"]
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


class Waypoint(Record, frozen=True, kw_only=True):
    """Without `y`, a flying aircraft keeps its altitude. Without `speed`, the last one given holds."""

    x: Metres
    y: Metres | None = None
    z: Metres
    speed: Annotated[float, Meta(ge=0, le=1e6)] | None = None
    above_ground: bool = False


class UnitSpec(Record, frozen=True):
    """A unit as `[[world.units]]` and `world.spawn` describe it."""

    name: Name
    side: Side
    kind: Kind
    position: Point
    type: Name | None = None
    """By default, the kind."""
    attributes: tuple[Name, ...] = ()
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
    """Of its radar, if it has one."""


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


class Group(Record, frozen=True):
    name: str
    side: Side
    kind: Kind
    units: tuple[str, ...]
    """All its units, live or not."""
    active: bool
    """Whether any of them is live."""
    route: tuple[Waypoint, ...]


class Zone(Record, frozen=True):
    """A circle, or with `corners` a polygon."""

    name: Name
    x: Metres
    z: Metres
    radius: Annotated[float, Meta(ge=0)] = 0
    corners: tuple[Point, ...] = ()


class Scenario(Record, frozen=True):
    """What a world source starts the world with."""

    units: tuple[UnitSpec, ...] = ()
    zones: tuple[Zone, ...] = ()
    projection: str | None = None
    """The map's PROJ string, whose northing is x and easting is z."""


class _WorldEvent(Event, frozen=True):
    lasting = True


class UnitSpawned(_WorldEvent, frozen=True):
    """A unit appeared. Those that the mission starts with are simply there."""

    unit: str
    side: Side
    kind: Kind
    type: str
    position: Position


class UnitDestroyed(_WorldEvent, frozen=True):
    """A unit was destroyed, or was a seat that its player left, or was `removed` by a recording or a live game."""

    unit: str
    side: Side
    kind: Kind
    type: str
    position: Position
    reason: Fate

    def describe(self) -> str | None:
        return f"{self.unit} ({self.side} {self.type}) was destroyed" if self.reason == "destroyed" else None


class PlayerJoined(_WorldEvent, frozen=True):
    """A player took a unit."""

    player: str
    unit: str
    side: Side

    def describe(self) -> str | None:
        return f"{self.player} joined in {self.unit}" if self.player != self.unit else None


class PlayerLeft(_WorldEvent, frozen=True):
    """A player left their unit, or lost it."""

    player: str
    unit: str
    side: Side

    def describe(self) -> str | None:
        return f"{self.player} left {self.unit}" if self.player != self.unit else None


class RoundStarted(_WorldEvent, frozen=True):
    """A live game changed or restarted its mission. Designations, marks and scans are gone. The first is no event."""

    round: int

    def describe(self) -> str:
        return f"round {self.round} begins"


class WorldEnded(_WorldEvent, frozen=True):
    """The recording is over, and the run ends with this frame."""

    def describe(self) -> str:
        return "the recording is over"
