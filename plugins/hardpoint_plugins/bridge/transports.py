"""The two ways that a bridge's messages travel: as HTTP posts, or as lines over TCP."""

import asyncio
import contextlib
import logging
import secrets
import socket

from aiohttp import web

from hardpoint_plugins.bridge.listener import BridgeListener
from hardpoint_plugins.bridge.protocol import MOST_BYTES, PATH, SILENT_SECONDS, RefusedRequest

IDLE_SECONDS = 600.0
"""A game sends nothing while it loads a mission."""
_QUIET = logging.Logger("hardpoint.bridge", logging.CRITICAL)
"""aiohttp would print a traceback for whatever is not HTTP."""
_OTHER_LOOPBACK = {"127.0.0.1": "::1", "0.0.0.0": "::1", "::1": "127.0.0.1", "::": "127.0.0.1"}


class Posts(BridgeListener):
    """It listens on both loopback addresses, since a game that is bound to IPv6 cannot call IPv4, nor the reverse."""

    async def _serve(self, listening: socket.socket) -> None:
        app = web.Application(client_max_size=MOST_BYTES + 1)
        app.router.add_post(PATH, self._handle)
        runner = web.AppRunner(app, access_log=None, logger=_QUIET, shutdown_timeout=0.05, auto_decompress=False)
        await runner.setup()
        await web.SockSite(runner, listening).start()
        host, port = listening.getsockname()[:2]
        if other := _OTHER_LOOPBACK.get(host):
            with contextlib.suppress(OSError):  # the machine may have no IPv6
                await web.TCPSite(runner, other, port).start()
        await self._closing.wait()
        await runner.cleanup()

    async def _handle(self, http: web.Request) -> web.Response:
        try:
            proof, _, json = (await _body_of(http)).partition(b"\n")
            self._check_proof(proof, json)
            answer = await self._answer_to(json)
        except RefusedRequest as refusal:
            self.refusals.append(refusal)
            return web.Response(status=refusal.status, text=f"{refusal}\n")
        return web.Response(body=self._proof(answer) + b"\n" + answer)


async def _body_of(http: web.Request) -> bytes:
    try:
        async with asyncio.timeout(SILENT_SECONDS):
            return await http.read()
    except web.HTTPRequestEntityTooLarge:
        raise RefusedRequest(413, f"the bridge's request is over {MOST_BYTES:,} bytes") from None


class Lines(BridgeListener):
    """The secret is proved once for each connection, since plain Lua is too slow to hash every line."""

    async def _serve(self, listening: socket.socket) -> None:
        server = await asyncio.start_server(self._converse, sock=listening, limit=MOST_BYTES)
        await self._closing.wait()
        server.close()

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        ended = OSError, EOFError, asyncio.LimitOverrunError, asyncio.CancelledError
        with contextlib.closing(writer), contextlib.suppress(*ended):
            challenge = secrets.token_hex(16).encode()
            writer.write(challenge + b"\n")
            proof, _, nonce = (await _line_of(reader, SILENT_SECONDS)).strip().partition(b" ")
            try:
                self._check_proof(proof, both := challenge + b" " + nonce)
            except RefusedRequest as refusal:
                writer.write(self._refuse(refusal))
                return
            writer.write(self._proof(both) + b"\n")
            self.connections += 1
            try:
                while True:
                    writer.write(await self._reply(await _line_of(reader, IDLE_SECONDS)))
                    await writer.drain()
            finally:
                self.connections -= 1

    async def _reply(self, line: bytes) -> bytes:
        try:
            return await self._answer_to(line) + b"\n"
        except RefusedRequest as refusal:
            return self._refuse(refusal)

    def _refuse(self, refusal: RefusedRequest) -> bytes:
        self.refusals.append(refusal)
        return f"{refusal.status} {refusal}\n".encode()


async def _line_of(reader: asyncio.StreamReader, seconds: float) -> bytes:
    async with asyncio.timeout(seconds):
        return await reader.readuntil()
