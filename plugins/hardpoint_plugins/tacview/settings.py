"""The `[tacview]` table."""

from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import BadValue, Record
from hardpoint_plugins.world import Side

USUAL_PORT = 42674
Role = Literal["plane", "helicopter", "vehicle", "ship", "static", "weapon", "ignored"]


class Origin(Record, frozen=True):
    latitude: Annotated[float, Meta(ge=-85, le=85)] = 0
    longitude: Annotated[float, Meta(ge=-180, le=180)] = 0


class ObjectCorrection(Record, frozen=True):
    """What is true of some objects of a recording or a feed, whatever it says or suggests."""

    kind: Role | None = None
    side: Side | None = None
    player: Annotated[str, Meta(max_length=200)] | None = None
    """Empty for nobody."""
    fate: Literal["destroyed", "removed"] | None = None
    """Of a unit, when it goes."""
    by: Annotated[str, Meta(max_length=200)] | None = None
    """The unit that fired this weapon, or destroyed this unit. Empty for nobody."""
    weapon: Annotated[str, Meta(max_length=200)] | None = None
    """What this weapon is called, or what destroyed this unit."""


class TacviewSettings(Record, frozen=True):
    password: str | int = ""
    """Of the `tacview://` feed in `world.source`."""
    radars: dict[str, Annotated[float, Meta(ge=0, le=1e7)]] = {}  # noqa: RUF012 (msgspec copies an empty default)
    """Detection ranges by type, for the units of a recording or a feed."""
    corrections: dict[str, ObjectCorrection] = {}  # noqa: RUF012
    """By an object's id (as `#a01`), `Pilot`, `Name` or `Type`. Where they differ, the earlier of those wins."""
    launch_radius: Annotated[float, Meta(ge=0, le=1e6)] = 200
    """A weapon with no `Parent` was fired by the nearest unit of its side within this many metres."""
    kill_radius: Annotated[float, Meta(ge=0, le=1e6)] = 100
    """A unit that goes within this many metres of a weapon was destroyed by it. 0 guesses no kills."""
    record: str | None = None
    """The file to record to."""
    record_interval: Annotated[float, Meta(gt=0, le=3600)] = 0.5
    """Seconds between a unit's recorded positions."""
    origin: Origin = Origin()
    """Where x = 0, z = 0 lies on earth, for a world that has no map."""
    serve: dict[Side, str | int] = {}  # noqa: RUF012
    """Each password lets radar clients follow that side's picture. Without any, nothing listens."""
    host: str = "127.0.0.1"
    """The address to serve on."""
    port: Annotated[int, Meta(ge=0, le=65535)] = USUAL_PORT
    """The port to serve on; 0 takes a free one."""

    def __post_init__(self) -> None:
        passwords = [str(password) for password in self.serve.values()]
        if "" in passwords or len(set(passwords)) < len(passwords):
            raise BadValue("needs a password of its own for each side, since the password chooses the side", "serve")
