"""The picture's data, events and settings."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from hardpoint import Event, Record
from hardpoint_plugins.world import Kind, Name, Position, Side

Mode = Literal["global", "mono_radar"]
Symbol = Literal["unknown", "friend", "neutral", "suspect", "hostile"]
SYMBOLS: tuple[Symbol, ...] = get_args(Symbol)


class PictureSettings(Record, frozen=True):
    mode: Mode = "global"
    """One view for each side; or with `mono_radar`, one for each radar that has a controller."""
    max_loop_unit: Annotated[int, Meta(ge=1)] = 50
    """Units read in one slice."""
    update_time: Annotated[float, Meta(gt=0, le=3600)] = 2
    """Seconds over which a cycle's slices are spread."""
    minimum_frame_update: Annotated[float, Meta(ge=0, le=3600)] = 0.3
    """The least seconds between slices."""


class Contact(Record, frozen=True):
    """A unit as one view shows it."""

    unit: str
    side: Side
    kind: Kind
    type: str
    position: Position
    velocity: Position
    heading: float
    symbol: Symbol
    label: str
    player: str | None
    """Only of one's own side, as are the fields below."""
    detection_range: float | None
    emitting: bool | None = None
    """False once its radar has been switched off."""
    group: str | None = None


class SymbolRequest(Record, frozen=True):
    """A change to a contact's symbol or label."""

    side: Side
    unit: Name
    symbol: Symbol | None = None
    label: Annotated[str, Meta(max_length=40)] | None = None
    radar: Name | None = None
    """Whose view it is, in `mono_radar` mode."""
    by: Name = "a mod"


class SymbolChanged(Event, frozen=True):
    """A contact's symbol or label was changed, in one view."""

    side: Side
    radar: str | None
    unit: str
    symbol: Symbol
    label: str
    by: str

    def describe(self) -> str:
        return f"{self.by} ({self.side}) marks {self.unit} as {self.symbol} {self.label}".rstrip()


class Chat(Event, frozen=True):
    """A line between one side's controllers and players."""

    side: Side
    sender: str
    origin: Literal["controller", "player"]
    text: str

    def describe(self) -> str:
        return f"{self.sender} to {self.side}: {self.text}"
