"""One connection to the game's hook: lines of fields, sent and received without waiting."""

import errno
import os
import re
import select
import socket

from hardpoint_plugins.world import Side

PROTOCOL = 1
MOST_RECEIVED_AT_ONCE, MOST_LINE_BYTES = 2**15, 2**16
MOST_ODD_NAMES = 10_000
MOST_TEXT = 2000
"""Characters of a field. The game compiles each command, at a cost that grows with its length."""
NO_SUCH_STATE = "Invalid state name"
"""What the game answers for a Lua state that it lacks, and at times for one that its gate keeps shut."""
SIDE_NUMBERS: dict[Side | None, int] = {None: -1, "neutral": 0, "red": 1, "blue": 2}
Command = tuple[object, ...]
_TO_ESCAPE, _ESCAPE = re.compile("[%\x00-\x1f]"), re.compile("%([0-7][0-9A-F])")
_UNDER_WAY = {0, errno.EINPROGRESS, errno.EWOULDBLOCK, getattr(errno, "WSAEWOULDBLOCK", 0)}


class Wire:
    def __init__(self, port: int, secret: str, role: str) -> None:
        self.connected = False
        self._socket = socket.socket()
        self._socket.setblocking(False)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._error = self._socket.connect_ex(("127.0.0.1", port))
        self._unsent, self._unread = bytearray(), b""
        self._originals: dict[object, str] = {}
        """Names that are not UTF-8, by the escaped form that the host knows them by."""
        self.send("hello", PROTOCOL, secret, role)

    def send(self, *fields: object) -> None:
        originals = [self._originals.get(field, field) for field in fields]
        self._unsent += ("\t".join(map(_written, originals)) + "\n").encode(errors="surrogateescape")

    def flush(self) -> None:
        """Raises `OSError` once the connection is lost, as `receive` does."""
        try:
            if self._unsent and self._ready():
                del self._unsent[: self._socket.send(self._unsent)]
        except BlockingIOError:
            pass

    def receive(self) -> list[list[str]]:
        try:
            if not self._ready():
                return []
            data = self._socket.recv(MOST_RECEIVED_AT_ONCE)
        except BlockingIOError:
            return []
        if not data:
            raise ConnectionResetError(errno.ECONNRESET, "the game closed the connection")
        whole, _, self._unread = (self._unread + data).rpartition(b"\n")
        if len(self._unread) > MOST_LINE_BYTES:
            raise OSError(errno.EPROTO, "what answers there is not Hardpoint's hook")
        lines = whole.decode(errors="surrogateescape").split("\n") if whole else []
        return [
            line.split("\t") if line.isascii() and "%" not in line else [*map(self._read, line.split("\t"))]
            for line in lines
        ]

    def close(self) -> None:
        self._socket.close()

    def _read(self, field: str) -> str:
        original = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), field)
        valid = original.encode(errors="surrogateescape").decode(errors="backslashreplace")
        if valid != original and len(self._originals) < MOST_ODD_NAMES:
            self._originals[valid] = original
        return valid

    def _ready(self) -> bool:
        if not self.connected:
            if self._error in _UNDER_WAY and any(select.select([], [self._socket], [self._socket], 0)):
                self._error = self._socket.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR)
                self.connected = not self._error
            if self._error not in _UNDER_WAY:
                raise OSError(self._error, os.strerror(self._error))
        return self.connected


def _written(field: object) -> str:
    if isinstance(field, float):
        return f"{field:.2f}"
    return _TO_ESCAPE.sub(lambda found: f"%{ord(found[0]):02X}", str(field)[:MOST_TEXT])
