"""The thread that keeps a connection to a real-time feed. It only waits and passes bytes on."""

import contextlib
import itertools
import queue
import socket
import threading
from typing import NamedTuple

from hardpoint_plugins.tacview.handshake import MAX_GREETING_BYTES, client_greeting, is_greeting, password_hashes

CHUNK_BYTES, MOST_CHUNKS = 2**14, 256
HANDSHAKE_SECONDS, RETRY_SECONDS = 5, 2
SILENT_SECONDS = 900
"""Servers are often told to delay their feed by 600."""


class StreamOpened:
    pass


class Down(NamedTuple):
    problem: str
    wrong_password: bool = False


class _Rejected(Exception):
    pass


class Receiver:
    def __init__(self, host: str, port: int, password: str) -> None:
        self.news: queue.Queue[bytes | StreamOpened | Down] = queue.Queue(MOST_CHUNKS)
        self.password = password
        self._address = host, port
        self._closed = threading.Event()
        self._socket: socket.socket | None = None
        threading.Thread(target=self._run, name="hardpoint-tacview", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _run(self) -> None:
        variant, rejections = 0, itertools.count(1)
        while not self._closed.is_set():
            try:
                self._follow(password_hashes(self.password)[variant])
                self._put(Down("the server closed the connection"))
                rejections = itertools.count(1)
            except _Rejected:
                variant = 1 - variant
                if next(rejections) % 2:
                    continue
                self._put(Down("the server refuses the password. Check tacview.password", wrong_password=True))
            except ConnectionRefusedError:
                self._put(Down("the connection is refused. Start the game, with real-time telemetry on"))
            except (OSError, UnicodeError) as error:
                self._put(Down(str(error)))
            self._closed.wait(RETRY_SECONDS)

    def _follow(self, password_hash: int) -> None:
        with socket.create_connection(self._address, HANDSHAKE_SECONDS) as self._socket:
            if not (greeting := _greeting_on(self._socket)):
                raise OSError("the server closes the connection at once. It may be full")
            if not is_greeting(greeting):
                raise OSError("what answers there is no Tacview feed. Check the port")
            chunk = self._sign_in(self._socket, password_hash)
            self._put(StreamOpened())
            self._socket.settimeout(SILENT_SECONDS)
            chunk = chunk or self._socket.recv(CHUNK_BYTES)
            while chunk and not self._closed.is_set():
                self._put(chunk)
                chunk = self._socket.recv(CHUNK_BYTES)

    def _sign_in(self, line: socket.socket, password_hash: int) -> bytes:
        """The first data, if any comes soon. A rejection is just a socket that closes before that."""
        try:
            line.sendall(client_greeting(password_hash))
            if chunk := line.recv(CHUNK_BYTES):
                return chunk
        except TimeoutError:
            return b""
        except ConnectionError:
            pass
        raise _Rejected

    def _put(self, news: bytes | StreamOpened | Down) -> None:
        """A full queue holds the server back."""
        while not self._closed.is_set():
            with contextlib.suppress(queue.Full):
                return self.news.put(news, timeout=0.5)
        return None


def _greeting_on(line: socket.socket) -> bytes:
    greeting = b""
    try:
        while b"\0" not in greeting and len(greeting) < MAX_GREETING_BYTES and (data := line.recv(1)):
            greeting += data
    except TimeoutError:
        raise OSError("the port accepts the connection, but does not greet. Check the port, and the game") from None
    return greeting
