"""Facts: what happened in a source. Nothing else changes the world.

A source is trusted to give finite numbers, and names that fit `UnitSpec`. A fact about a unit that is not the
source's own is ignored.
"""

from typing import Literal

from hardpoint import Record
from hardpoint_plugins.world.records import Bullseye, Fate, Point, Position, Side, UnitSpec, Waypoint, Zone
from hardpoint_plugins.world.terrain import Terrain

WeaponKey = int | str
"""The source's own name for a weapon in flight."""


class Fact(Record, frozen=True, tag=True):
    pass


class UnitFact(Fact, frozen=True):
    unit: str


class Expected(Fact, frozen=True):
    """A unit that is not there yet: a free seat, or one that is late."""

    unit: UnitSpec


class Appeared(Fact, frozen=True):
    """It takes the place of any unit of that name. In a full world, it is left out."""

    unit: UnitSpec
    in_air: bool | None = None
    """A source that says so also tells of take-offs and landings. Otherwise they are judged from its moves."""
    life: float = 1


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
    player: str | None


class Identified(Fact, frozen=True):
    """The game's lasting id for a player."""

    player: str
    id: str


class TookOff(UnitFact, frozen=True):
    place: str | None = None


class Landed(UnitFact, frozen=True):
    place: str | None = None


class Emitting(UnitFact, frozen=True):
    on: bool


class Hit(UnitFact, frozen=True):
    """A fatal hit is followed by `Gone`."""

    life: float
    by: str | None = None
    weapon: str | None = None
    by_player: str | None = None
    by_side: Side | None = None


class Gone(UnitFact, frozen=True):
    reason: Fate
    by: str | None = None
    weapon: str | None = None
    by_player: str | None = None
    by_side: Side | None = None


class Fired(Fact, frozen=True):
    key: WeaponKey
    weapon: str
    by: str | None
    position: Position
    velocity: Position
    target: str | None = None


class WeaponMoved(Fact, frozen=True):
    key: WeaponKey
    position: Position
    velocity: Position


class WeaponGone(Fact, frozen=True):
    key: WeaponKey


class Chatted(Fact, frozen=True):
    player: str
    side: Side
    text: str


class Clicked(Fact, frozen=True):
    player: str
    path: tuple[str, ...]


class Lased(Fact, frozen=True):
    """Where a player's hand designator points, and at which unit. It is told again each second."""

    player: str
    code: int
    position: Position
    unit: str | None = None


class Unlased(Fact, frozen=True):
    player: str


class Marked(Fact, frozen=True):
    """A player drew on their map, or changed what they had drawn. `owner` is the id of the source's plugin."""

    owner: str
    key: str
    position: Point
    text: str
    side: Side | None
    author: str | None


class Unmarked(Fact, frozen=True):
    owner: str
    key: str


class Ground(Fact, frozen=True):
    """Ignored if the mission names its own terrain."""

    terrain: Terrain


class Zoned(Fact, frozen=True):
    """The mission has this zone, in place of any of its own with that name."""

    zone: Zone


class Mapped(Fact, frozen=True):
    """The map's PROJ string, and the game's name for it."""

    projection: str | None
    name: str | None = None


class Bullseyes(Fact, frozen=True):
    """All of them, in place of those before."""

    bullseyes: tuple[Bullseye, ...]


class Flagged(Fact, frozen=True):
    flag: str
    value: float


class Clock(Fact, frozen=True):
    """The game's mission time, from a source that `keeps_time`. Tell it about once a second, and when it pauses."""

    time: float
    running: bool
    round: str
    """The same for as long as the game runs this mission, whoever asks, and never used again."""


class Standing(Fact, frozen=True):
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


class RoundBegan(Fact, frozen=True):
    """The source's units and weapons go, and with them every designation, mark and scan."""


class Ended(Fact, frozen=True):
    """There is no more. A run ends with this frame."""
