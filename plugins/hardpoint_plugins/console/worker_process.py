"""The frame's end of the line to the worker. Nothing here blocks, and nothing grows without bound."""

import contextlib
import hmac
import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from hardpoint_plugins.console.protocol import HEADER, Setup, ToFrame, ToWorker, framed

MOST_UNSENT_BYTES = 64 * 2**20
MOST_SENT_AT_ONCE = 256 * 2**10
MOST_REQUESTS_PER_FRAME = 8
SILENT_SECONDS, SILENT_SECONDS_AT_START = 15.0, 120.0
_decode = msgspec.msgpack.Decoder(ToFrame).decode


class Broken(Exception):
    """The worker has died or stopped answering."""


class _Adopted:
    """As much of a `Popen` as another process's child can be."""

    def __init__(self, pid: int) -> None:
        import psutil

        self.pid, self._gone = pid, psutil.Error
        self._process = None
        with contextlib.suppress(self._gone):
            self._process = psutil.Process(pid)

    def poll(self) -> int | None:
        with contextlib.suppress(self._gone):
            return None if self._process and self._process.status() != "zombie" else 0
        return 0

    def kill(self) -> None:
        with contextlib.suppress(self._gone):
            if self._process:
                self._process.kill()

    def wait(self) -> None:
        while self.poll() is None:
            time.sleep(0.01)


def _start_worker(setup: Setup) -> "subprocess.Popen[bytes]":
    command = [sys.executable, "-P", "-m", "hardpoint_plugins.console.worker"]
    environment = os.environ | {"PYTHONHASHSEED": "random"}  # it reads strangers' requests, and is never replayed
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment)
    assert process.stdin
    with contextlib.suppress(OSError), process.stdin as stdin:
        stdin.write(msgspec.msgpack.encode(setup))
    return process


class WorkerProcess:
    """One worker process. It connects back over loopback, which works alike on every system."""

    def __init__(self, setup: Callable[[int, bytes], Setup], left: Sequence[Any] = ()) -> None:
        """`left` is the `address` of a worker that a crashed host left running, to take over."""
        pid, port, secret = left or (0, 0, os.urandom(32).hex())
        self._listener = socket.create_server(("127.0.0.1", port))
        self._listener.setblocking(False)
        self._secret, port = bytes.fromhex(secret), self._listener.getsockname()[1]
        self._socket: socket.socket | None = None
        self._strangers: list[socket.socket] = []
        self._unsent, self._unread = bytearray(), bytearray()
        self._patience, self._polled_at = SILENT_SECONDS_AT_START, time.monotonic()
        self._process = _Adopted(pid) if left else _start_worker(setup(port, self._secret))
        self.address = self._process.pid, port, secret

    def send(self, message: ToWorker) -> None:
        self._unsent += framed(message)

    def exchange(self) -> list[ToFrame]:
        """Send what the socket will take, and give what has arrived."""
        now = time.monotonic()
        # A pause of the host's own is not the worker's silence.
        self._patience, self._polled_at = self._patience - min(now - self._polled_at, 1), now
        if self._patience < 0 or len(self._unsent) > MOST_UNSENT_BYTES:
            raise Broken
        if self._socket is None:
            self._accept()
            return []
        try:
            self._transfer(self._socket)
        except OSError:
            if len(self._unread) < HEADER:
                raise Broken from None
        return self._messages()

    def close(self, wait: bool) -> None:
        for each in (self._listener, self._socket, *self._strangers):
            if each:
                each.close()
        self._process.kill()
        if wait:
            self._process.wait()
        else:
            self._process.poll()

    def _transfer(self, line: socket.socket) -> None:
        try:
            if self._unsent:
                del self._unsent[: line.send(self._unsent[:MOST_SENT_AT_ONCE])]
        except BlockingIOError:
            pass
        try:
            if len(self._unread) < MOST_SENT_AT_ONCE:
                if not (data := line.recv(65_536)):
                    raise ConnectionResetError
                self._unread += data
                self._patience = SILENT_SECONDS
        except BlockingIOError:
            pass

    def _messages(self) -> list[ToFrame]:
        messages: list[ToFrame] = []
        while self._unread and len(messages) < MOST_REQUESTS_PER_FRAME:
            end = HEADER + int.from_bytes(self._unread[:HEADER], "big")
            if len(self._unread) < end:
                break
            messages.append(_decode(self._unread[HEADER:end]))
            del self._unread[:end]
        return messages

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            self._strangers.append(self._listener.accept()[0])
            self._strangers[-1].setblocking(False)
        if len(self._strangers) > 8:
            self._strangers.pop(0).close()
        for stranger in self._strangers:
            with contextlib.suppress(OSError):
                if hmac.compare_digest(stranger.recv(len(self._secret)), self._secret):
                    stranger.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._socket = stranger
                    self._listener.close()
                    return
        if not self._strangers and self._process.poll() is not None:
            raise Broken
