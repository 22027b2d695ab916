"""What the frame and the worker say to each other: MessagePack, each message after its length."""

import math
from typing import Any

import msgspec

from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.picture import Mode, Symbol
from hardpoint_plugins.ui import Mark
from hardpoint_plugins.world import Bullseye, Position, Side, SourceStatus, Unit, Weapon, Zone


class _Message(msgspec.Struct, tag=True, array_like=True):
    pass


class Setup(msgspec.Struct):
    """Given to a new worker on its standard input, since it holds secrets."""

    token: str
    mission: str
    settings: ConsoleSettings
    port: int
    ground_file: str
    link_port: int
    link_secret: bytes
    ticket_key: bytes
    supervisor: int | None = None
    """While that process lives, another host may follow this one."""
    journal: str | None = None
    """The one that is being replayed."""


class Configure(_Message):
    settings: ConsoleSettings
    mode: Mode
    projection: str | None = None
    bullseyes: tuple[Bullseye, ...] = ()


class GroundChanged(_Message):
    pass


class Slice(_Message):
    units: tuple[Unit, ...]
    t: float
    """How long the game had run."""


class CycleEnded(_Message):
    t: float
    gone: tuple[str, ...]


class Laser(msgspec.Struct, array_like=True):
    code: int
    position: Position
    side: Side | None
    """Its designator's; None if that is no unit."""
    target: str | None


class Overlay(_Message):
    """What has changed on the map. None is a removal."""

    marks: dict[int, Mark | None]
    lasers: dict[str, Laser | None]


class CarriedZone(msgspec.Struct, array_like=True):
    zone: Zone
    side: Side | None
    """Of the unit that it follows, as is `velocity`; None once that has gone."""
    velocity: Position | None


class Signal(msgspec.Struct):
    """Smoke or a flare."""

    kind: str
    position: Position
    color: str


class Survey(_Message):
    """What moves or ends without an event. None is no change."""

    mission_time: float
    fixed_zones: list[Zone] | None
    carried_zones: list[CarriedZone]
    weapons: tuple[Weapon, ...]
    signals: list[Signal] | None
    t: float
    """On the map's clock, which runs at `speed`."""
    speed: float


class Relabel(_Message):
    side: Side
    radar: str | None
    unit: str
    symbol: Symbol
    label: str
    by: str


class Unlabel(_Message):
    unit: str


class ChatLine(_Message):
    t: float
    side: Side
    sender: str
    origin: str
    text: str
    mission_time: float


class Announced(_Message):
    """A mod's message to a side or, with None, to everyone."""

    side: Side | None
    text: str
    mission_time: float


class LogEntry(msgspec.Struct, array_like=True):
    seq: int
    t: float
    event: str
    source: str
    level: str
    text: str | None
    data: Any
    """Only of a routine event, which has no text."""
    nth: int
    """Its number among those of its kind: routine, or else its level."""
    about: str
    mission_time: float


class Logged(_Message):
    entries: list[LogEntry]


class ModVitals(msgspec.Struct, array_like=True):
    id: str
    status: str
    problem: str
    seconds: float
    memory_bytes: int | None
    errors: int
    reloads: int


class Vitals(_Message):
    """Sent while frames run, and only then. The worker answers for the host's health from the latest."""

    tick_seconds: float
    """On the wall clock."""
    frames: list[int]
    """How many took up to each of `FRAME_BUCKETS`, and longer than the one before."""
    frame_seconds: float
    mods: list[ModVitals]
    units: int
    peers: int
    seconds_since_save: float | None
    source: SourceStatus | None
    crashes: dict[str, int] = {}


class Reply(_Message):
    id: int
    status: int
    body: Any


class Farewell(_Message):
    """This host is closing. The worker tells its pages, and answers `Parted`."""

    status: dict[str, Any]
    story: dict[str, Any]
    is_going_back: bool
    """Whether a replay starts again, so that the run is not over."""


class Parted(_Message):
    pass


class Listening(_Message):
    """Sent once the server is up, and then as a heartbeat."""

    port: int
    pages: int = 0
    """How many are open."""


class Failed(_Message):
    problem: str


class AdminRequest(_Message, tag="Request"):  # the tag is in journals
    id: int
    action: str
    arguments: list[Any]


ToWorker = (
    Configure
    | GroundChanged
    | Slice
    | CycleEnded
    | Overlay
    | Survey
    | Relabel
    | Unlabel
    | ChatLine
    | Announced
    | Logged
    | Vitals
    | Reply
    | Farewell
)
ToFrame = Listening | Failed | AdminRequest | Parted
HEADER = 4
TALK_HISTORY = 50
"""Lines of chat, and as many messages, that are kept for each side."""
FRAME_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 5.0, math.inf)
_ENCODER = msgspec.msgpack.Encoder()


def framed(message: ToWorker | ToFrame) -> bytes:
    body = _ENCODER.encode(message)
    return len(body).to_bytes(HEADER, "big") + body
