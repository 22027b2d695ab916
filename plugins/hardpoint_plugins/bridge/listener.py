"""Takes the bridge's requests on a thread of its own, and holds each until a frame has answered it."""

import asyncio
import logging
import socket
import threading
import time
from collections import deque
from collections.abc import Sequence

from aiohttp import web
from msgspec import Raw

from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.protocol import Refusal, Request

HOLD_SECONDS, TURN_SECONDS = 2.0, 1.0
"""How long a request waits for a frame, and how long a game must be silent before another may take its place."""
_QUIET = logging.Logger("hardpoint.luanti", logging.CRITICAL)
"""aiohttp would print a traceback for whatever is not HTTP."""


class Exchange:
    """One request, however often it is sent, and its answer."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.reading = protocol.read_facts(request)
        self.commands: Sequence[Raw] = ()
        self.answered = asyncio.Event()


class Listener:
    def __init__(self, port: int, secret: str) -> None:
        """Raises OSError if the port cannot be had."""
        self.secret = secret
        self.heard_at = 0.0
        self.arrived: deque[Exchange] = deque(maxlen=1)
        """A bridge has one request in flight, so a newer one means that it has given the last one up."""
        self.refusals: deque[Refusal] = deque(maxlen=10)
        self._last: Exchange | None = None
        listening = socket.create_server(("127.0.0.1", port))
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listening,), name="hardpoint-luanti", daemon=True)
        self._thread.start()

    def answer(self, exchange: Exchange, commands: Sequence[Raw]) -> None:
        exchange.commands = commands
        self._loop.call_soon_threadsafe(exchange.answered.set)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self, listening: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listening))

    async def _serve(self, listening: socket.socket) -> None:
        app = web.Application(client_max_size=protocol.MOST_BYTES + 1)
        app.router.add_post(protocol.PATH, self._handle)
        runner = web.AppRunner(app, access_log=None, logger=_QUIET, shutdown_timeout=0.05, auto_decompress=False)
        await runner.setup()
        await web.SockSite(runner, listening).start()
        await self._closing.wait()
        await runner.cleanup()

    async def _handle(self, http: web.Request) -> web.Response:
        try:
            exchange = self._exchange_for(protocol.read_request(await _body_of(http), self.secret))
            await asyncio.wait_for(exchange.answered.wait(), HOLD_SECONDS)
        except Refusal as refusal:
            self.refusals.append(refusal)
            return web.Response(status=refusal.status, text=f"{refusal}\n")
        except TimeoutError:
            return web.Response(status=503, text="the host is busy; send the request again\n")
        return web.Response(body=protocol.write_answer(exchange.request, exchange.commands, self.secret))

    def _exchange_for(self, request: Request) -> Exchange:
        last, now = self._last, time.monotonic()
        if last and request.round != last.request.round:
            if now < self.heard_at + TURN_SECONDS:
                raise Refusal(503, "another game is linked to this host; give each game a host and a port of its own")
        elif last and request.number < last.request.number:
            raise Refusal(400, "the bridge's request is older than one that has been answered")
        self.heard_at = now
        if last is None or _identity(request) != _identity(last.request):
            self._last = last = Exchange(request)
            self.arrived.append(last)
        return last


def _identity(request: Request) -> tuple[str, int, str]:
    return request.round, request.number, request.link


async def _body_of(http: web.Request) -> bytes:
    try:
        return await asyncio.wait_for(http.read(), protocol.SILENT_SECONDS)
    except web.HTTPRequestEntityTooLarge:
        raise Refusal(413, f"the bridge's request is over {protocol.MOST_BYTES:,} bytes") from None
