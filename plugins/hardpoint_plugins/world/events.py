"""What mods hear from the world."""

from hardpoint import Event
from hardpoint_plugins.world.records import Action, Cause, Fate, Kind, Position, Side


class UnitSpawned(Event, frozen=True):
    """A unit appeared. Those that the mission starts with are simply there."""

    unit: str
    side: Side
    kind: Kind
    type: str
    position: Position


class UnitDestroyed(Event, frozen=True):
    """A unit was destroyed, or was a seat that its player left, or was `removed` without a death."""

    unit: str
    side: Side
    kind: Kind
    type: str
    position: Position
    reason: Fate
    player: str | None = None
    """Who was in it."""
    by: str | None = None
    """The unit that is to blame."""
    by_player: str | None = None
    weapon: str | None = None
    by_side: Side | None = None
    """The side that is to blame: for a weapon, the shooter's when it was fired."""

    def describe(self) -> str | None:
        blame = (f" by {self.by}" if self.by else "") + (f" ({self.weapon})" if self.weapon else "")
        return f"{self.unit} ({self.side} {self.type}) was destroyed{blame}" if self.reason == "destroyed" else None


class UnitHit(Event, frozen=True):
    """A unit was damaged. If that left it no life, `unit_destroyed` follows."""

    unit: str
    life: float
    """What is left, from 1 down to 0."""
    by: str | None
    by_player: str | None
    weapon: str | None
    by_side: Side | None = None


class WeaponFired(Event, frozen=True):
    """A weapon was launched or dropped."""

    id: int
    weapon: str
    by: str | None
    by_player: str | None
    target: str | None
    """The unit that it was aimed at, if that is known."""


class UnitTookOff(Event, frozen=True):
    """An aircraft left the ground."""

    unit: str
    player: str | None
    place: str | None
    """The airfield or ship, if it is known."""


class UnitLanded(Event, frozen=True):
    """An aircraft came down."""

    unit: str
    player: str | None
    place: str | None
    """The airfield or ship, if it is known."""


class GroupDestroyed(Event, frozen=True):
    """A group's last live unit was destroyed. A lone unit that is its own group raises none."""

    group: str
    side: Side


class ZoneEntered(Event, frozen=True):
    """A unit moved into a zone, or appeared in it."""

    zone: str
    unit: str
    side: Side
    player: str | None


class ZoneLeft(Event, frozen=True):
    """A unit moved out of a zone, or was destroyed or removed in it."""

    zone: str
    unit: str
    side: Side
    player: str | None


class FlagChanged(Event, frozen=True):
    """One of the mission's flags has a new value."""

    flag: str
    value: float


class OrderFailed(Event, frozen=True):
    """A live game did not do what a mod asked of it, or the mod was not allowed to ask."""

    mod: str
    call: str
    unit: str | None
    reason: str

    def describe(self) -> str:
        return f"{self.mod}'s {self.call}{f' of {self.unit}' if self.unit else ''} failed: {self.reason}"


class PlayerConnected(Event, frozen=True):
    """A player came onto the server, or was there when the link began. They may have no unit yet."""

    player: str

    def describe(self) -> str:
        return f"{self.player} connected"


class PlayerDisconnected(Event, frozen=True):
    """A player left the server, or was kicked."""

    player: str

    def describe(self) -> str:
        return f"{self.player} disconnected"


class SideChanged(Event, frozen=True):
    """A connected player is now on another side."""

    player: str
    side: Side


class ActionRefused(Event, frozen=True):
    """A mod's rule refused a player. It comes at most once a second for each player and rule."""

    player: str
    action: Action
    mod: str

    def describe(self) -> str:
        return f"{self.mod} refused {self.player}: {self.action}"


class PlayerJoined(Event, frozen=True):
    """A player took a unit."""

    player: str
    unit: str
    side: Side
    cause: Cause = "seated"
    """`respawned` if their last unit was destroyed, and `found` if they were in it when the link began."""

    def describe(self) -> str | None:
        return f"{self.player} joined in {self.unit}" if self.player != self.unit else None


class PlayerLeft(Event, frozen=True):
    """A player left their unit, or lost it."""

    player: str
    unit: str
    side: Side

    def describe(self) -> str | None:
        return f"{self.player} left {self.unit}" if self.player != self.unit else None


class RoundStarted(Event, frozen=True):
    """A live game changed or restarted its mission. Designations, marks and scans are gone. The first is no event."""

    round: int

    def describe(self) -> str:
        return f"round {self.round} begins"


class WorldEnded(Event, frozen=True):
    """The recording is over, and the run ends with this frame."""

    def describe(self) -> str:
        return "the recording is over"


WORLD_EVENTS: tuple[type[Event], ...] = (
    UnitSpawned, UnitDestroyed, UnitHit, WeaponFired, UnitTookOff, UnitLanded, GroupDestroyed, ZoneEntered, ZoneLeft,
    PlayerConnected, PlayerDisconnected, PlayerJoined, PlayerLeft, SideChanged, ActionRefused, FlagChanged, OrderFailed,
    RoundStarted, WorldEnded,
)  # fmt: skip
