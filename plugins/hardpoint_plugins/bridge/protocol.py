"""The bridge protocol's requests, proofs and limits, as docs/bridge-protocol.md gives them."""

import hmac
from collections.abc import Sequence
from typing import Annotated, Any, Literal, NamedTuple

import msgspec
from msgspec import Meta, Raw, Struct

from hardpoint_plugins.world import Kind, Metres, Name, Point, Position, Side, SourceState, facts

VERSION, PATH = 1, "/bridge"
MOST_BYTES, MOST_ITEMS = 2**20, 2000
SILENT_SECONDS = 5.0

Command = dict[str, Any]
Vector = tuple[Metres, Metres, Metres]
_Hundredths = Annotated[int, Meta(ge=-(10**11), le=10**11)]
_Names = Annotated[tuple[Name, ...], Meta(max_length=1000)]


class RefusedRequest(Exception):
    """Its text is the one line that the bridge is sent."""

    def __init__(self, status: int, text: str) -> None:
        super().__init__(text)
        self.status = status


class BridgeReport(Struct, frozen=True, tag_field="is", tag=lambda name: name.removesuffix("Report").lower()):
    """What a bridge tells that needs work before it is one of the world's facts. The rest are `facts` as they are."""


class UnitReport(BridgeReport, frozen=True):
    name: Name
    type: Name
    at: Vector
    heading: Metres = 0
    life: facts.Share = 1
    player: Name | None = None
    player_id: Name | None = None
    side: Side | None = None
    kind: Kind | None = None
    group: Name | None = None
    attributes: _Names | None = None
    late: bool = False
    in_air: bool | None = None
    detection_range: Annotated[float, Meta(ge=0, le=1e7)] = 0


class MoveReport(BridgeReport, frozen=True):
    unit: Name
    at: Vector
    velocity: Vector
    heading: Metres


class Moves(BridgeReport, frozen=True):
    rows: list[tuple[Name, _Hundredths, _Hundredths, _Hundredths, _Hundredths, _Hundredths, _Hundredths, _Hundredths]]


class Swept(BridgeReport, frozen=True):
    pass


class Begun(BridgeReport, frozen=True):
    """The facts that the bridge had kept end here."""

    link: str
    known: bool = False
    lost: bool = False


class ChatReport(BridgeReport, frozen=True):
    player: Name
    text: facts.Text
    side: Side | None = None


class Heights(BridgeReport, frozen=True):
    tag: Name
    row: Annotated[tuple[Annotated[float, Meta(ge=-1e5, le=1e5)] | bool, ...], Meta(max_length=1000)]


class Dug(BridgeReport, frozen=True):
    at: Vector


class Done(BridgeReport, frozen=True):
    id: Name
    problem: facts.Text | None = None
    result: Any = None


class EventReport(BridgeReport, frozen=True):
    name: Name
    data: Any = None


class ProblemReport(BridgeReport, frozen=True):
    text: facts.Text


Report = BridgeReport | facts.Fact
_REPORTS = {kind.__struct_config__.tag: kind for kind in BridgeReport.__subclasses__()}
_FACTS = {kind.wire: (kind, msgspec.structs.fields(kind)) for kind in facts.kinds() if kind.wire}


class _Versioned(Struct):
    protocol: float


class BridgeRequest(Struct, frozen=True):
    round: Name
    number: Annotated[int, Meta(ge=0)]
    time: Annotated[float, Meta(ge=0, le=1e9)]
    link: Annotated[str, Meta(max_length=200)] = ""
    accepts: _Names | None = None
    traits: _Names | None = None
    state: SourceState = "running"
    problem: Annotated[str, Meta(max_length=1000)] = ""
    map: Annotated[str, Meta(max_length=200)] = ""
    cost: float | None = None
    told: Annotated[int, Meta(ge=0, le=2**53)] | None = None
    facts: Annotated[tuple[Raw, ...], Meta(max_length=MOST_ITEMS)] | None = None


class Reading(NamedTuple):
    reports: list[tuple[int, Report]]
    """Each with its place in the request, from 1."""
    faults: list[str]
    """What was wrong with each fact that is left out."""


def proof(speaker: Literal["game", "host"], secret: str, json: bytes) -> bytes:
    return hmac.new(f"{speaker}:{secret}".encode(), json, "sha1").hexdigest().encode()


def read_request(json: bytes) -> BridgeRequest:
    try:
        if (version := msgspec.json.decode(json, type=_Versioned).protocol) != VERSION:
            versions = f"the bridge speaks protocol {version:g}, and the host {VERSION}"
            raise RefusedRequest(409, f"{versions}; install the bridge again, and restart the game")
        return msgspec.json.decode(json, type=BridgeRequest, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RefusedRequest(400, f"the bridge's request cannot be read: {one_line(error)}") from None


def read_facts(request: BridgeRequest, owner: str) -> Reading:
    """A bad fact costs only itself, since a refused request would be sent again for ever."""
    reading = Reading([], [])
    for place, raw in enumerate(request.facts or (), 1):
        name = "nameless"
        try:
            told = msgspec.json.decode(raw, type=dict[str, Any])
            name = msgspec.convert(told.get("is"), str)
            # Not strict, since some games write every number with a fraction.
            if name in _REPORTS:
                reading.reports.append((place, msgspec.convert(told, _REPORTS[name], strict=False)))
            elif name in _FACTS:
                reading.reports.append((place, _fact(name, told | {"position": told.get("at"), "owner": owner})))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            reading.faults.append(f"a bad {name} fact from the game is skipped: {one_line(error)}")
    return reading


def _fact(name: str, told: dict[str, Any]) -> facts.Fact:
    (kind, fields), given = _FACTS[name], dict[str, Any]()
    for field in fields:
        value = told.get(field.name)
        if field.type in (Position, Point):
            given[field.name] = dict(zip("xyz", msgspec.convert(value, Vector, strict=False), strict=True))
        elif value is not None or field.required:
            given[field.name] = value
    return msgspec.convert(given, kind, strict=False)


def write_answer(request: BridgeRequest, commands: Sequence[Raw], saved: int | None) -> bytes:
    answer = {"round": request.round, "number": request.number, "commands": commands}
    return msgspec.json.encode(answer if saved is None else answer | {"saved": saved})


def command(do: str, **keys: object) -> Command:
    """Keys that are None are left out."""
    return {"do": do} | {key: value for key, value in keys.items() if value is not None}


def vector(position: Position) -> Vector:
    return position.x, position.y, position.z


def one_line(text: object) -> str:
    return " ".join(str(text).split())[:500]
