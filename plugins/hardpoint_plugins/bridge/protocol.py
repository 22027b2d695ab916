"""The bridge protocol's requests, proofs and limits, as docs/bridge-protocol.md gives them."""

import hmac
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple, get_args

import msgspec
from msgspec import Meta, Raw, Struct

from hardpoint_plugins.world import Fate, Kind, Metres, Name, Position, Side

VERSION, PATH = 1, "/bridge"
MOST_BYTES, MOST_ITEMS = 2**20, 2000
SILENT_SECONDS = 5.0

Command = dict[str, Any]
Vector = tuple[Metres, Metres, Metres]
_Share = Annotated[float, Meta(ge=0, le=1)]
_Text = Annotated[str, Meta(max_length=10_000)]


class Refusal(Exception):
    """Its text is the one line that the bridge is sent."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


class _Report(Struct, frozen=True, tag_field="is", tag=str.lower):
    """A fact as the bridge words it."""


class Unit(_Report, frozen=True):
    name: Name
    type: Name
    at: Vector
    heading: Metres = 0
    life: _Share = 1
    player: Name | None = None
    player_id: Name | None = None
    side: Side | None = None
    kind: Kind | None = None
    group: Name | None = None
    attributes: Annotated[tuple[Name, ...], Meta(max_length=100)] | None = None
    late: bool = False


class Move(_Report, frozen=True):
    unit: Name
    at: Vector
    velocity: Vector
    heading: Metres


class Hit(_Report, frozen=True):
    unit: Name
    life: _Share
    by: Name | None = None
    weapon: Name | None = None


class Gone(_Report, frozen=True):
    unit: Name
    reason: Fate
    by: Name | None = None
    weapon: Name | None = None


class Swept(_Report, frozen=True):
    pass


class Chat(_Report, frozen=True):
    player: Name
    text: _Text


class Click(_Report, frozen=True):
    player: Name
    path: Annotated[tuple[_Text, ...], Meta(min_length=1, max_length=100)]


class Lase(_Report, frozen=True):
    player: Name
    code: Annotated[int, Meta(ge=1000, le=9999)]
    at: Vector
    unit: Name | None = None


class Unlase(_Report, frozen=True):
    player: Name


class Heights(_Report, frozen=True):
    tag: Name
    row: Annotated[tuple[Annotated[float, Meta(ge=-1e5, le=1e5)] | bool, ...], Meta(max_length=1000)]


class Dug(_Report, frozen=True):
    at: Vector


class Done(_Report, frozen=True):
    id: Name
    problem: _Text | None = None


Report = Unit | Move | Hit | Gone | Swept | Chat | Click | Lase | Unlase | Heights | Dug | Done
_KINDS = {kind.__struct_config__.tag for kind in get_args(Report)}
# Not strict, since some games write every number with a fraction.
_REPORTS: msgspec.json.Decoder[Report] = msgspec.json.Decoder(Report, strict=False)


class _Versioned(Struct):
    protocol: float


class _Tagged(Struct):
    kind: str = msgspec.field(name="is")


class Request(Struct, frozen=True):
    round: Name
    number: Annotated[int, Meta(ge=0)]
    time: Annotated[float, Meta(ge=0, le=1e9)]
    link: Annotated[str, Meta(max_length=200)] = ""
    accepts: Annotated[tuple[Name, ...], Meta(max_length=100)] | None = None
    facts: Annotated[tuple[Raw, ...], Meta(max_length=MOST_ITEMS)] | None = None


class Reading(NamedTuple):
    reports: list[Report]
    faults: list[str]
    """What was wrong with each fact that is left out."""


def proof(speaker: Literal["game", "host"], secret: str, json: bytes) -> bytes:
    return hmac.new(f"{speaker}:{secret}".encode(), json, "sha1").hexdigest().encode()


def read_request(body: bytes, secret: str) -> Request:
    given, _, json = body.partition(b"\n")
    if not hmac.compare_digest(given, proof("game", secret, json)):
        raise Refusal(403, "the bridge's secret is not the host's luanti.secret; make the two the same")
    try:
        if (version := msgspec.json.decode(json, type=_Versioned).protocol) != VERSION:
            versions = f"the bridge speaks protocol {version:g}, and the host {VERSION}"
            raise Refusal(409, f"{versions}; install the bridge again, and restart the game")
        return msgspec.json.decode(json, type=Request, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise Refusal(400, f"the bridge's request cannot be read: {one_line(error)}") from None


def read_facts(request: Request) -> Reading:
    """A bad fact costs only itself, since a refused request would be sent again for ever."""
    reading = Reading([], [])
    for raw in request.facts or ():
        kind = "nameless"
        try:
            if (kind := msgspec.json.decode(raw, type=_Tagged).kind) in _KINDS:
                reading.reports.append(_REPORTS.decode(raw))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            reading.faults.append(f"a bad {kind} fact from the game is skipped: {one_line(error)}")
    return reading


def write_answer(request: Request, commands: Sequence[Raw], secret: str) -> bytes:
    json = msgspec.json.encode({"round": request.round, "number": request.number, "commands": commands})
    return proof("host", secret, json) + b"\n" + json


def command(do: str, **keys: object) -> Command:
    """Keys that are None are left out."""
    return {"do": do} | {key: value for key, value in keys.items() if value is not None}


def vector(position: Position) -> Vector:
    return position.x, position.y, position.z


def one_line(text: object) -> str:
    return " ".join(str(text).split())[:200]
