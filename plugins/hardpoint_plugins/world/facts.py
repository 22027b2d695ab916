"""Facts: what happened in a source. Nothing else changes the world.

A source is trusted to give finite numbers, and names that fit `UnitSpec`. A fact about a unit that is not the
source's own is ignored. A fact with a `wire` name is one that a bridge can tell, and its fields check what is told.
"""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from hardpoint import Record
from hardpoint_plugins.world.records import (
    Action,
    Bullseye,
    Fate,
    Name,
    Point,
    Position,
    Side,
    UnitSpec,
    Waypoint,
    Zone,
)
from hardpoint_plugins.world.terrain import Terrain

WeaponKey = int | str
"""The source's own name for a weapon in flight."""
Share = Annotated[float, Meta(ge=0, le=1)]
Text = Annotated[str, Meta(max_length=10_000)]


class Fact(Record, frozen=True, tag=True):
    wire: ClassVar[str | None] = None


class UnitFact(Fact, frozen=True):
    unit: Name


class Expected(Fact, frozen=True):
    """A unit that is not there yet: a free seat, or one that is late."""

    unit: UnitSpec


class Appeared(Fact, frozen=True):
    """It takes the place of any unit of that name. In a full world, it is left out."""

    unit: UnitSpec
    in_air: bool | None = None
    """A source that says so also tells of take-offs and landings. Otherwise they are judged from its moves."""
    life: float = 1
    found: bool = False
    """It was there when the link began."""


class Moved(UnitFact, frozen=True):
    """Where it was `at` a time on the host's clock.

    It flies on for `coast` seconds. If no news has come by then, it is at rest where it was last reported.
    """

    position: Position
    velocity: Position
    heading: float
    at: float
    coast: float


class Halted(Fact, frozen=True):
    """Every unit of the source is at rest where it was last reported."""


class Placed(UnitFact, frozen=True):
    """It is somewhere else, from where it heads for the same waypoint."""

    position: Point
    heading: float | None


class Routed(UnitFact, frozen=True):
    waypoints: tuple[Waypoint, ...]
    loop: bool


class Steered(UnitFact, frozen=True):
    """It has dropped its route, and drifts on from a position."""

    position: Point
    velocity: Position
    heading: float


class Skipped(UnitFact, frozen=True):
    """It is that many seconds further along its route."""

    seconds: float


class Seated(UnitFact, frozen=True):
    wire = "seated"
    player: Name | None
    found: bool = False
    """They were there when the link began."""


class Joined(Fact, frozen=True):
    """A made-up player takes a unit, whichever source has it."""

    player: str
    unit: str


class Left(Fact, frozen=True):
    player: str


class Connected(Fact, frozen=True):
    """A player is on the server. It is told again when their side or roles change."""

    wire = "connected"
    player: Name
    id: Name | None = None
    side: Side | None = None
    roles: Annotated[tuple[Name, ...], Meta(max_length=1000)] = ()
    aboard: Name | None = None
    """The unit whose second seat they have."""


class Disconnected(Fact, frozen=True):
    wire = "disconnected"
    player: Name


class Sided(Fact, frozen=True):
    """A mod put a player on a side."""

    player: str
    side: Side


class Forbidden(Fact, frozen=True):
    """A rule of that mod refused a player. With a `message`, they have yet to be told."""

    wire = "forbidden"
    player: Name
    action: Action
    mod: Name
    message: Text | None = None


class Identified(Fact, frozen=True):
    """The game's lasting id for a player."""

    wire = "identified"
    player: Name
    id: Name


class TookOff(UnitFact, frozen=True):
    wire = "took_off"
    place: Name | None = None
    found: bool = False
    """It has flown since it appeared, so there is no event."""


class Landed(UnitFact, frozen=True):
    wire = "landed"
    place: Name | None = None
    found: bool = False
    """It has been on the ground since it appeared, so there is no event."""


class Emitting(UnitFact, frozen=True):
    wire = "emitting"
    on: bool


class Hit(UnitFact, frozen=True):
    """A fatal hit is followed by `Gone`."""

    wire = "hit"
    life: Share
    by: Name | None = None
    weapon: Name | None = None
    by_player: Name | None = None
    by_side: Side | None = None


class Healed(UnitFact, frozen=True):
    wire = "healed"
    life: Share


class Gone(UnitFact, frozen=True):
    wire = "gone"
    reason: Fate
    by: Name | None = None
    weapon: Name | None = None
    by_player: Name | None = None
    by_side: Side | None = None


class Fired(Fact, frozen=True):
    wire = "fired"
    key: WeaponKey
    weapon: Name
    by: Name | None
    position: Position
    velocity: Position
    target: Name | None = None


class WeaponMoved(Fact, frozen=True):
    wire = "weapon_moved"
    key: WeaponKey
    position: Position
    velocity: Position


class WeaponGone(Fact, frozen=True):
    wire = "weapon_gone"
    key: WeaponKey


class Chatted(Fact, frozen=True):
    player: str
    side: Side
    text: str


class Clicked(Fact, frozen=True):
    wire = "click"
    player: Name
    path: Annotated[tuple[Text, ...], Meta(min_length=1, max_length=100)]


class Lased(Fact, frozen=True):
    """Where a player's hand designator points, and at which unit. It is told again each second."""

    wire = "lase"
    player: Name
    code: Annotated[int, Meta(ge=1000, le=9999)]
    position: Position
    unit: Name | None = None


class Unlased(Fact, frozen=True):
    wire = "unlase"
    player: Name


class Marked(Fact, frozen=True):
    """A player drew on their map, or changed what they had drawn. `owner` is the id of the source's plugin."""

    wire = "marked"
    owner: str
    key: Name
    position: Point
    text: Text
    side: Side | None
    author: Name | None


class Unmarked(Fact, frozen=True):
    wire = "unmarked"
    owner: str
    key: Name


class Ground(Fact, frozen=True):
    """Ignored if the mission names its own terrain."""

    terrain: Terrain


class Zoned(Fact, frozen=True):
    """The mission has this zone, in place of any of its own with that name."""

    wire = "zoned"
    zone: Zone


class Mapped(Fact, frozen=True):
    """The map's PROJ string, and the game's name for it."""

    projection: str | None
    name: str | None = None


class Bullseyes(Fact, frozen=True):
    """All of them, in place of those before."""

    wire = "bullseyes"
    bullseyes: tuple[Bullseye, ...]


class Flagged(Fact, frozen=True):
    wire = "flagged"
    flag: Name
    value: Annotated[float, Meta(ge=-1e300, le=1e300)]


class Clock(Fact, frozen=True):
    """The game's mission time, from a source that `keeps_time`. Tell it about once a second, and when it pauses."""

    time: float
    running: bool
    round: str
    """The same for as long as the game runs this mission, whoever asks, and never used again."""


class SourceChanged(Fact, frozen=True, tag="Standing"):  # the tag is in journals
    """A source's `accepts`, `state` and `problem`. The world tells this itself, so that a journal has them."""

    accepts: tuple[str, ...]
    state: Literal["running", "paused", "loading", "down"] | None
    problem: str


class Refused(Fact, frozen=True):
    """An order was not carried out."""

    mod: str
    call: str
    unit: str | None
    reason: str


class Answered(Fact, frozen=True):
    """How a declared call ended. `result` is JSON."""

    key: str
    result: str = "null"
    error: str | None = None


class Happened(Fact, frozen=True):
    """One of the game's declared events. `data` is JSON."""

    event: str
    data: str


class RoundBegan(Fact, frozen=True):
    """The source's units and weapons go, and with them every designation, mark and scan."""


class Ended(Fact, frozen=True):
    """There is no more. A run ends with this frame."""


def kinds(base: type[Fact] = Fact) -> list[type[Fact]]:
    return [each for kind in base.__subclasses__() for each in (kind, *kinds(kind))]
