"""One connected page. Whatever it is slow to take is replaced or dropped, so it holds up nobody else."""

import asyncio
import contextlib
from collections import deque
from typing import Any

import msgspec
from aiohttp import WSMsgType, web

MOST_QUEUED = 200
_ENCODER = msgspec.json.Encoder()


def message(type: str, /, **fields: Any) -> bytes:
    return _ENCODER.encode({"type": type, **fields})


class PageClient:
    def __init__(self, socket: web.WebSocketResponse, name: str, own_side: str | None) -> None:
        self.name = name
        self.own_side = own_side
        """None for the admin."""
        self.view: tuple[str, str | None] | None = None
        self.log_from = 0
        """The last log entry that it has been sent."""
        self._socket = socket
        self._queued: deque[bytes] = deque(maxlen=MOST_QUEUED)
        self._latest: dict[str, bytes] = {}
        self._wake = asyncio.Event()
        self._closing = False

    @property
    def is_admin(self) -> bool:
        return self.own_side is None

    def queue(self, data: bytes) -> None:
        self._queued.append(data)
        self._wake.set()

    def replace(self, kind: str, data: bytes) -> None:
        if not self._closing:  # it would come after the last words, and be older
            self._latest[kind] = data
            self._wake.set()

    def hang_up(self) -> None:
        self._closing, self._latest = True, {}
        self._wake.set()

    def dismiss(self, reason: str) -> None:
        self.hang_up()
        self.queue(message("error", message=reason))

    async def write_all(self) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await self._wake.wait()
                self._wake.clear()
                while self._queued or self._latest:
                    data = self._queued.popleft() if self._queued else self._latest.pop(next(iter(self._latest)))
                    await self._socket.send_frame(data, WSMsgType.TEXT)
                if self._closing:
                    await self._socket.close()
                    return
