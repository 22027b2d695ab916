"""The worker's end of the line to the frame."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable
from typing import Any, Self

import msgspec

from hardpoint_plugins.console.protocol import HEADER, AdminRequest, Reply, Setup, ToFrame, ToWorker, framed
from hardpoint_plugins.console.refusal import Refusal
from hardpoint_plugins.console.worker.health import RESTARTING

MOST_WAITING = 64
ANSWER_SECONDS = 30
_decode = msgspec.msgpack.Decoder(ToWorker).decode


class FrameLine:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._waiting: dict[int, asyncio.Future[Reply]] = {}
        self._ids = itertools.count()
        self._is_up = asyncio.Event()
        self._is_up.set()

    @classmethod
    async def connect(cls, setup: Setup) -> Self:
        while True:
            with contextlib.suppress(*[OSError] if setup.supervisor else []):
                reader, writer = await asyncio.open_connection("127.0.0.1", setup.link_port)
                writer.write(setup.link_secret)
                return cls(reader, writer)
            await asyncio.sleep(0.05)  # until the next host is there

    async def follow(self, setup: Setup) -> None:
        """Wait for the next host. What the dead one was asked may or may not have been done."""
        self._writer.close()
        self._is_up.clear()
        while self._waiting:
            id, answer = self._waiting.popitem()
            if not answer.done():
                answer.set_result(Reply(id, 503, f"{RESTARTING} Try again."))
        new = await self.connect(setup)
        self._reader, self._writer = new._reader, new._writer
        self._is_up.set()

    def send(self, message: ToFrame) -> None:
        if not self._writer.is_closing():
            self._writer.write(framed(message))

    async def ask(self, action: str, *arguments: object) -> Any:
        """One of `Actions`. A request counts as waiting until the frame answers, so they cannot pile up."""
        try:
            await asyncio.wait_for(self._is_up.wait(), ANSWER_SECONDS)
        except TimeoutError:
            raise Refusal(503, RESTARTING) from None
        if len(self._waiting) >= MOST_WAITING:
            raise Refusal(503, "the host is busy; try again.")
        id, answer = next(self._ids), asyncio.get_running_loop().create_future()
        self._waiting[id] = answer
        self.send(AdminRequest(id, action, list(arguments)))
        try:
            reply: Reply = await asyncio.wait_for(answer, ANSWER_SECONDS)
        except TimeoutError:
            raise Refusal(504, "the host is not running frames.") from None
        if reply.status != 200:
            raise Refusal(reply.status, reply.body)
        return reply.body

    async def read_all(self, hear: Callable[[ToWorker], None]) -> None:
        with contextlib.suppress(asyncio.IncompleteReadError, OSError):
            while True:
                size = int.from_bytes(await self._reader.readexactly(HEADER), "big")
                message = _decode(await self._reader.readexactly(size))
                if not isinstance(message, Reply):
                    hear(message)
                elif not (answer := self._waiting.pop(message.id)).done():
                    answer.set_result(message)
