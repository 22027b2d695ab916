"""The network's settings, events and transport interface."""

from typing import Annotated, Literal, Protocol

from msgspec import Meta

from hardpoint import Event, Record

PeerId = Annotated[int, Meta(ge=1, le=255)]


class NetSettings(Record, frozen=True):
    id: PeerId = 1
    """This host's number among its peers."""
    url: str | None = None
    """The NATS server, as `nats://` or `tls://`. Without one, the host runs alone."""
    channel: str = "default"
    """A name that keeps missions on one server apart."""
    user: str | None = None
    password: str | None = None
    """Keep secrets in `mission.custom.toml`."""
    token: str | None = None
    credentials: str | None = None
    """A `.creds` file."""
    tls_ca: str | None = None
    """A PEM file, as are `tls_certificate` and `tls_key`. Any of them makes TLS required."""
    tls_certificate: str | None = None
    tls_key: str | None = None
    share_deaths: bool = False
    """A unit that is destroyed on one peer is destroyed on all that set this, joiners too."""


class Transport(Protocol):
    """Carries bytes to every other peer, at most once and in any order. No call may block."""

    @property
    def connected(self) -> bool: ...

    @property
    def overflowed(self) -> int:
        """How many packets it dropped because they came faster than they were collected."""

    def send(self, packet: bytes) -> None:
        """While not connected, drop the packet: it must never arrive later."""

    def receive(self) -> list[tuple[int, bytes]]:
        """What has arrived, each with its sender's id as the transport vouches for it."""

    def close(self) -> None: ...


class Unplugged:
    """A replay's transport. The peers' packets come from the journal, and its own go nowhere."""

    connected, overflowed = True, 0

    def send(self, packet: bytes) -> None:
        pass

    def receive(self) -> list[tuple[int, bytes]]:
        return []

    def close(self) -> None:
        pass


class NetStats(Record, frozen=True):
    connected: bool
    packets_sent: int
    bytes_sent: int
    packets_received: int
    bytes_received: int
    dropped: dict[str, int]
    """By cause: `malformed`, `oversized`, `version`, `flood`, `repeated`, `stale` or `twin`."""


class PeerJoined(Event, frozen=True):
    """Another host was heard from."""

    peer: int

    def describe(self) -> str:
        return f"peer {self.peer} joined"


class PeerLeft(Event, frozen=True):
    """Another host said goodbye, or has been silent for the whole window."""

    peer: int
    reason: Literal["left", "silent"]

    def describe(self) -> str:
        return f"peer {self.peer} {'left' if self.reason == 'left' else 'fell silent'}"
