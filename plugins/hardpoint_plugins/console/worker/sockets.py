"""The WebSocket: a client's greeting, and then its requests."""

import asyncio
import contextlib
from typing import Annotated, Literal

import msgspec
from aiohttp import WSMsgType, web
from msgspec import Meta

from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.client import PageClient, message
from hardpoint_plugins.console.worker.gate import RateLimit
from hardpoint_plugins.console.worker.heartbeat import send_heartbeat
from hardpoint_plugins.console.worker.hub import Hub
from hardpoint_plugins.picture import Symbol
from hardpoint_plugins.world import Name, Side

MAX_MESSAGE_BYTES = 4096
MOST_CLIENTS = 200
HELLO_SECONDS = 5
MESSAGES_PER_SECOND, BURST = 5, 20
MAP_QUESTIONS_PER_SECOND = 20
_Metres = Annotated[float, Meta(ge=-1e9, le=1e9)]


class _Request(msgspec.Struct, tag_field="type", tag=str.lower, forbid_unknown_fields=True):
    pass


class Hello(_Request):
    token: str | None = None
    side: Side | None = None
    password: str = ""
    ticket: str = ""
    name: Annotated[str, Meta(max_length=40)] | None = None
    radar: Name | None = None


class View(_Request):
    side: Side | Literal["all"] | None = None
    radar: Name | None = None
    labels_from: Name | None = None


class ChangeSymbol(_Request, tag="symbol"):
    unit: Name
    symbol: Symbol | None = None
    label: Annotated[str, Meta(max_length=40)] | None = None


class SendChat(_Request, tag="chat"):
    text: Annotated[str, Meta(min_length=1, max_length=500)]
    side: Side | None = None
    player: Name | None = None


class Chart(_Request):
    x: _Metres
    z: _Metres
    reach: Annotated[float, Meta(ge=100, le=2**21)]


class Where(_Request):
    points: Annotated[dict[str, tuple[_Metres, _Metres]], Meta(max_length=8)]


_Asked = Hello | View | ChangeSymbol | SendChat | Chart | Where
_decode = msgspec.json.Decoder(_Asked).decode


async def serve_socket(hub: Hub, request: web.Request) -> web.WebSocketResponse:
    socket = web.WebSocketResponse(max_msg_size=MAX_MESSAGE_BYTES, heartbeat=30, compress=False)
    await socket.prepare(request)
    try:
        client = _admit(hub, socket, request.remote or "", _read((await socket.receive(HELLO_SECONDS)).data))
    except (Refusal, TimeoutError) as error:
        with contextlib.suppress(ConnectionError):
            await socket.send_frame(message("error", message=str(error) or "no hello came."), WSMsgType.TEXT)
        return socket
    writer, rate = asyncio.create_task(client.write_all()), RateLimit(MESSAGES_PER_SECOND, BURST)
    map_rate = RateLimit(MAP_QUESTIONS_PER_SECOND, BURST)
    try:
        async for received in socket:
            try:
                asked = _read_counted(received.data, rate, map_rate)
                if client in hub.clients:
                    await _handle(hub, client, asked)
            except Refusal as refusal:
                client.queue(message("error", message=str(refusal)))
                if refusal.status == 429:
                    await asyncio.sleep(1 / MESSAGES_PER_SECOND)
    finally:
        hub.drop(client)
        writer.cancel()
    return socket


def _read(data: object) -> _Asked:
    try:
        request: _Asked = _decode(data if isinstance(data, str) else "")
    except (ValueError, RecursionError) as error:
        raise Refusal(400, f"the message is malformed: {error}") from None
    return request


def _read_counted(data: object, rate: RateLimit, map_rate: RateLimit) -> _Asked:
    """The map's questions have their own allowance, so that moving the mouse never holds up chat."""
    request = None
    try:
        request = _read(data)
    finally:
        (map_rate if isinstance(request, Chart | Where) else rate).spend()
    return request


def _admit(hub: Hub, socket: web.WebSocketResponse, address: str, hello: object) -> PageClient:
    if not isinstance(hello, Hello) or (hello.token is None and hello.side is None):
        raise Refusal(400, "begin with a hello that has a token, or a side and its password.")
    if hello.token is not None:
        hub.gate.admit_admin(address, hello.token)
        client = PageClient(socket, hello.name or "Admin", None)
    else:
        hub.gate.admit_controller(address, str(hello.side), hello.password, hello.ticket)
        if len(hub.clients) >= MOST_CLIENTS:
            raise Refusal(503, f"there are {MOST_CLIENTS} clients already.")
        client = PageClient(socket, hello.name or "Controller", hello.side)
    hub.admit(client, hello.password, hello.radar)
    send_heartbeat(hub.health, client)
    return client


async def _handle(hub: Hub, client: PageClient, request: _Asked) -> None:
    assert client.view
    side, radar = client.view
    if not client.is_admin and (getattr(request, "side", None) not in (None, side) or getattr(request, "player", None)):
        raise Refusal(403, "a controller can see and speak for only their own side.")
    match request:
        case View():
            hub.look(client, request.side or side, request.radar)
            if request.labels_from:
                await hub.bring_labels(client, request.labels_from)
        case ChangeSymbol():
            if side == "all":
                raise Refusal(400, "symbols belong to a side's view; choose one first.")
            # The same words for an undetected unit as for none at all.
            if request.unit not in hub.views.by_key[client.view].contacts:
                raise Refusal(404, "there is no such contact.")
            await hub.line.ask(
                "symbol", msgspec.structs.asdict(request) | {"side": side, "radar": radar, "by": client.name}
            )
        case SendChat(player=str()):
            await hub.line.ask("say", request.player, request.text)
        case SendChat():
            await hub.line.ask("chat", request.side or side, client.name, request.text)
        case Chart():
            hub.geography.send_chart(client, request.x, request.z, request.reach)
        case Where():
            hub.geography.send_places(client, request.points)
        case Hello():
            raise Refusal(400, "this socket has said hello already.")
