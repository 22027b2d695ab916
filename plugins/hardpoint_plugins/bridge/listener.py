"""Takes the bridge's requests on a thread of its own, and holds each until a frame has answered it."""

import asyncio
import errno
import hmac
import socket
import threading
import time
from collections import deque
from collections.abc import Sequence

from msgspec import Raw

from hardpoint_plugins.bridge import protocol
from hardpoint_plugins.bridge.installer import Address
from hardpoint_plugins.bridge.protocol import BridgeRequest, RefusedRequest

HOLD_SECONDS, TURN_SECONDS = 2.0, 1.0
"""How long a request waits for a frame, and how long a game must be silent before another may take its place."""


class HeldRequest:
    """One request, however often it is sent, and its answer."""

    def __init__(self, request: BridgeRequest, owner: str) -> None:
        self.request = request
        self.repeat: BridgeRequest | None = None
        self.reading = protocol.read_facts(request, owner)
        self.commands: Sequence[Raw] = ()
        self.saved: int | None = None
        self.answered = asyncio.Event()


class BridgeListener:
    """A subclass is a transport. It serves the socket, checks proofs, and passes each request to `_answer_to`."""

    def __init__(self, address: Address, game: str) -> None:
        """`game` is its plugin's id. Raises OSError if the address cannot be had."""
        self.secret = address.secret
        self.forging = False
        """The doctor's switch, for wrong proofs."""
        self.heard_at = 0.0
        self.connections = 0
        """Those that stay open between requests."""
        self.arrived: deque[HeldRequest] = deque(maxlen=1)
        """A bridge has one request in flight, so a newer one means that it has given the last one up."""
        self.refusals: deque[RefusedRequest] = deque(maxlen=10)
        self._game = game
        self._last: HeldRequest | None = None
        family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
        listening = socket.create_server((address.host, address.port), family=family)
        self._loop, self._closing = asyncio.new_event_loop(), asyncio.Event()
        self._thread = threading.Thread(target=self._run, args=(listening,), name="hardpoint-bridge", daemon=True)
        self._thread.start()

    def answer(self, exchange: HeldRequest, commands: Sequence[Raw]) -> None:
        """Safe from any thread."""
        exchange.commands = commands
        self._loop.call_soon_threadsafe(exchange.answered.set)

    def close(self) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        self._thread.join()

    def _run(self, listening: socket.socket) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve(listening))

    async def _serve(self, listening: socket.socket) -> None:
        """Until `_closing` is set."""
        raise NotImplementedError

    def _check_proof(self, given: bytes, text: bytes) -> None:
        if not hmac.compare_digest(given, protocol.proof("game", self.secret, text)):
            raise RefusedRequest(
                403, f"the bridge's secret is not the host's {self._game}.secret; make the two the same"
            )

    def _proof(self, text: bytes) -> bytes:
        """A forger has seen the game's proofs, so the game's key is the telling one for the doctor to try."""
        return protocol.proof("game" if self.forging else "host", self.secret, text)

    async def _answer_to(self, json: bytes) -> bytes:
        exchange = self._exchange_for(protocol.read_request(json))
        try:
            async with asyncio.timeout(HOLD_SECONDS):  # wait_for can swallow the cancelling that ends this thread
                await exchange.answered.wait()
        except TimeoutError:
            raise RefusedRequest(503, "the host is busy; send the request again") from None
        return protocol.write_answer(exchange.request, exchange.commands, exchange.saved)

    def _exchange_for(self, request: BridgeRequest) -> HeldRequest:
        last, now = self._last, time.monotonic()
        if last and request.round != last.request.round:
            if now < self.heard_at + TURN_SECONDS and last.request.state != "loading":
                raise RefusedRequest(
                    503, "another game is linked to this host; give each game a host and a port of its own"
                )
        elif last and request.number < last.request.number:
            raise RefusedRequest(400, "the bridge's request is older than one that has been answered")
        self.heard_at = now
        if last and _identity(request) == _identity(last.request):
            last.repeat = request
        else:
            self._last = last = HeldRequest(request, self._game)
            self.arrived.append(last)
        return last


def _identity(request: BridgeRequest) -> tuple[str, int, str]:
    return request.round, request.number, request.link


def advice_on(error: OSError, if_taken: str) -> str:
    """For an address that could not be listened on."""
    if error.errno in (errno.EADDRINUSE, errno.EACCES):
        return f"The port is taken, or is not open to you. {if_taken}".rstrip()
    return "That is not one of this machine's addresses. To listen on all of them, write 0.0.0.0."
