"""The data and events of what players see."""

from typing import Annotated, Literal

from msgspec import Meta

from hardpoint import BadValue, Event, Record
from hardpoint_plugins.world import Name, People, Point, Position, Side

Colour = Literal["red", "blue", "grey", "green", "yellow", "orange", "white", "black"]
SmokeColour = Literal["green", "red", "white", "orange", "blue"]
FlareColour = Literal["green", "red", "white", "yellow"]
Text = Annotated[str, Meta(max_length=10_000)]
_Metres = Annotated[float, Meta(ge=-1e7, le=1e7)]


class Audience(Record, frozen=True):
    """One player, one side or, with neither, everyone."""

    side: Side | None = None
    player: Name | None = None

    def includes(self, player: str | None, side: str | None, people: People | None = None) -> bool:
        """With `people`, names are compared as their game does."""
        is_named = self.player in (None, player) or bool(people and people.is_among(player, [self.player]))
        return is_named and self.side in (None, side)


class MessageOptions(Audience, frozen=True):
    duration: Annotated[float, Meta(gt=0)] = 10
    """In seconds."""


class Message(Event, frozen=True):
    """A mod showed text to players."""

    text: str
    side: Side | None
    player: str | None
    duration: float
    owner: str

    def describe(self) -> str:
        return f"to {self.player or self.side or 'all'}: {self.text}"


class Offset(Record, frozen=True):
    """Metres north and east of a mark's position."""

    x: _Metres
    z: _Metres


class Shape(Record, frozen=True):
    """A circle has a `radius` about its one point, or about the mark. A line or a polygon joins its points."""

    shape: Literal["circle", "line", "polygon"]
    points: Annotated[tuple[Offset, ...], Meta(max_length=100)] = ()
    radius: Annotated[float, Meta(ge=0, le=1e7)] = 0

    def __post_init__(self) -> None:
        if self.shape == "circle" and (not self.radius or len(self.points) > 1):
            raise BadValue("is a circle, so it needs a radius, and at most one point for its centre")
        least = {"circle": 0, "line": 2, "polygon": 3}[self.shape]
        if len(self.points) < least:
            raise BadValue(f"is a {self.shape}, so it needs at least {least} points")


class MarkOptions(Audience, frozen=True, kw_only=True):
    position: Point
    text: Text = ""
    color: Colour = "yellow"
    shapes: Annotated[tuple[Shape, ...], Meta(max_length=16)] = ()
    author: Name | None = None
    """The player who placed it. On a live game it needs the permission `place_mark`; without, the id is 0."""
    unit: Name | None = None
    """The unit that it marks. A live game is not shown the mark of a unit that it does not have."""


class Mark(Record, frozen=True):
    """A mark on the map."""

    id: int
    key: str
    owner: str
    position: Position
    text: str
    color: Colour
    shapes: tuple[Shape, ...]
    side: Side | None
    player: str | None
    author: str | None = None
    unit: str | None = None


class MarkAdded(Mark, Event, frozen=True):
    """A mark was drawn."""


class MarkRemoved(Event, frozen=True):
    """A mark was removed or replaced, or its mod went."""

    id: int
    key: str
    owner: str
    side: Side | None
    player: str | None


class ByRole(Audience, frozen=True, kw_only=True):
    role: Name | None = None
    """Others do not see it, and cannot use it."""

    def is_for(self, player: str, side: str | None, people: People) -> bool:
        return self.includes(player, side, people) and (self.role is None or people.has_role(player, self.role))


class MenuOptions(ByRole, frozen=True):
    order: float = 100
    """Lower comes first. A section takes the lowest order of the entries in it."""


class MenuItem(Record, frozen=True):
    """An entry, or with `items` a section."""

    label: str
    path: tuple[str, ...]
    items: tuple["MenuItem", ...]


class MenuClicked(Event, frozen=True):
    """A player pressed a menu entry. Its function has run."""

    player: str
    path: tuple[str, ...]


class CommandOptions(ByRole, frozen=True):
    help: Annotated[str, Meta(max_length=200)] = ""
    """What `-help` says of it. Without this, it is not listed."""


class Effect(Event, frozen=True):
    """A mod lit smoke, sent up a flare or played a sound."""

    kind: Literal["smoke", "flare", "sound"]
    id: int
    owner: str
    position: Position | None = None
    color: Colour | None = None
    file: str | None = None
    side: Side | None = None
    player: str | None = None
