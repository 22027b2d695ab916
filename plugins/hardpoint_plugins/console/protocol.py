"""What the frame and the worker say to each other: MessagePack, each message after its length."""

from typing import Any

import msgspec

from hardpoint_plugins.console.settings import ConsoleSettings
from hardpoint_plugins.picture import Mode, Symbol
from hardpoint_plugins.ui import Mark
from hardpoint_plugins.world import Position, Side, Unit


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


class Configure(_Message):
    settings: ConsoleSettings
    mode: Mode


class GroundChanged(_Message):
    pass


class Slice(_Message):
    units: tuple[Unit, ...]


class CycleEnded(_Message):
    t: float
    gone: tuple[str, ...]


class Laser(msgspec.Struct, array_like=True):
    code: int
    position: Position
    side: Side | None
    """Its designator's; None if that is no unit."""


class Overlay(_Message):
    """What has changed on the map. None is a removal."""

    marks: dict[int, Mark | None]
    lasers: dict[str, Laser | None]


class Relabel(_Message):
    side: Side
    radar: str | None
    unit: str
    symbol: Symbol
    label: str
    by: str


class Unlabel(_Message):
    unit: str


class Said(_Message):
    t: float
    side: Side
    sender: str
    origin: str
    text: str


class LogEntry(msgspec.Struct, array_like=True):
    seq: int
    t: float
    event: str
    source: str
    level: str
    text: str | None
    data: Any
    """Only of a routine event, which has no text."""


class Logged(_Message):
    entries: list[LogEntry]


class Reply(_Message):
    id: int
    status: int
    body: Any


class Listening(_Message):
    """Sent once the server is up, and then as a heartbeat."""

    port: int


class Failed(_Message):
    problem: str


class Request(_Message):
    id: int
    action: str
    arguments: list[Any]


ToWorker = Configure | GroundChanged | Slice | CycleEnded | Overlay | Relabel | Unlabel | Said | Logged | Reply
ToFrame = Listening | Failed | Request
HEADER = 4
_ENCODER = msgspec.msgpack.Encoder()


def framed(message: ToWorker | ToFrame) -> bytes:
    body = _ENCODER.encode(message)
    return len(body).to_bytes(HEADER, "big") + body
