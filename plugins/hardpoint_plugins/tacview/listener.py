"""The sockets of radar clients. Nothing here blocks, and nothing grows without bound."""

import socket
import time
from collections.abc import Callable, Mapping

from hardpoint_plugins.tacview.handshake import HOST_GREETING, MAX_GREETING_BYTES, hash_in, password_hashes
from hardpoint_plugins.world import Side

MOST_CLIENTS, MOST_STRANGERS = 64, 16
MOST_UNSENT_BYTES = 16 * 2**20
GREETING_SECONDS = 5


class _Client:
    def __init__(self, line: socket.socket) -> None:
        line.setblocking(False)
        self.line = line
        self.side: Side | None = None
        self.hash: int | None = None
        self.greeting = b""
        self.unsent = bytearray(HOST_GREETING)
        self.deadline = time.monotonic() + GREETING_SECONDS


class Listener:
    def __init__(self, host: str, port: int, welcome: Callable[[Side], str]) -> None:
        self._socket = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        self._socket.setblocking(False)
        self.port: int = self._socket.getsockname()[1]
        self._welcome = welcome
        self._clients: list[_Client] = []
        self._sides: dict[int | None, Side] = {}

    def set_passwords(self, passwords: Mapping[Side, str | int]) -> None:
        """A client whose password has changed is dropped."""
        self._sides = {hash: side for side, password in passwords.items() for hash in password_hashes(str(password))}
        for client in [each for each in self._clients if each.side and self._sides.get(each.hash) != each.side]:
            self._drop(client)

    def sides(self) -> set[Side]:
        return {client.side for client in self._clients if client.side}

    def send(self, side: Side, text: str) -> None:
        data = text.encode(errors="replace")
        for client in self._clients:
            if client.side == side:
                client.unsent += data

    def poll(self) -> None:
        self._accept()
        for client in list(self._clients):
            try:
                if client.unsent:
                    del client.unsent[: client.line.send(client.unsent[: 2**18])]
                self._listen_to(client)
            except BlockingIOError:
                pass
            except OSError:
                self._drop(client)
                continue
            if len(client.unsent) > MOST_UNSENT_BYTES or (not client.side and time.monotonic() > client.deadline):
                self._drop(client)

    def close(self) -> None:
        for client in list(self._clients):
            self._drop(client)
        self._socket.close()

    def _accept(self) -> None:
        """One to a tick, which also slows down the guessing of passwords."""
        try:
            self._clients.append(_Client(self._socket.accept()[0]))
        except OSError:
            return
        strangers = [client for client in self._clients if not client.side]
        if len(strangers) > MOST_STRANGERS or len(self._clients) > MOST_CLIENTS:
            self._drop(strangers[0])

    def _listen_to(self, client: _Client) -> None:
        """A rejection is just a closed socket."""
        data = client.line.recv(MAX_GREETING_BYTES)
        if not data or len(client.greeting) > MAX_GREETING_BYTES:
            raise ConnectionResetError
        if client.side is None:
            client.greeting, ended, _ = (client.greeting + data).partition(b"\0")
            if ended:
                client.hash = hash_in(client.greeting)
                if client.hash not in self._sides:
                    raise ConnectionRefusedError
                client.side = self._sides[client.hash]
                client.unsent += self._welcome(client.side).encode(errors="replace")

    def _drop(self, client: _Client) -> None:
        self._clients.remove(client)
        client.line.close()
