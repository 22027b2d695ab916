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
    max_loop_unit: Annotated[int, Meta(ge=1)] = 50
    update_time: Annotated[float, Meta(gt=0, le=3600)] = 2
    minimum_frame_update: Annotated[float, Meta(ge=0, le=3600)] = 0.3


class Contact(Record, frozen=True):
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
    """Only of one's own side, as is `detection_range`."""
    detection_range: float | None


class SymbolRequest(Record, frozen=True):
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
