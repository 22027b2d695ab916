"""The `net` service."""

from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from hardpoint import HardpointError, PluginHandle
from hardpoint_plugins.net import packets
from hardpoint_plugins.net.network import Arrival, Network
from hardpoint_plugins.net.records import NetStats

MOST_BROADCASTS_PER_SECOND = 500
MOST_BROADCAST_BYTES_PER_SECOND = 2**20
EventName = Annotated[str, Meta(min_length=1, max_length=200)]


class _Broadcast(msgspec.Struct, array_like=True):
    event: Annotated[str, Meta(max_length=200, pattern=r"\.")]
    data: Any


class Net:
    """Mods' own events between peers."""

    def __init__(self, hp: PluginHandle, network: Network) -> None:
        self._hp = hp
        self._network = network
        self._outbox: list[_Broadcast] = []
        self._second = 0
        self._sent = self._bytes_sent = 0
        self._received: dict[int, int] = {}
        network.add_topic("net", _Broadcast, self._receive, self._collect)

    def broadcast(self, event: EventName, data: Any = None) -> None:
        """Send a mod's own event to every peer, this one included. Delivery elsewhere is best-effort."""
        if "." not in event:
            raise HardpointError(f"a broadcast needs a dot in its name, as in '{self._hp.caller()}.{event}'.")
        try:
            size = len(packets.encode(message := _Broadcast(event, data)))
        except TypeError:
            raise HardpointError("a broadcast cannot hold a function; send plain data.") from None
        if size > packets.MAX_MESSAGE_BYTES:
            raise HardpointError(f"a broadcast holds at most {packets.MAX_MESSAGE_BYTES:,} bytes, not {size:,}.")
        self._start_second()
        if self._sent >= MOST_BROADCASTS_PER_SECOND or self._bytes_sent + size > MOST_BROADCAST_BYTES_PER_SECOND:
            raise HardpointError(
                f"this host has sent its {MOST_BROADCASTS_PER_SECOND} broadcasts or 1 MiB for this second; send less."
            )
        self._sent, self._bytes_sent = self._sent + 1, self._bytes_sent + size
        self._hp.emit(event, data)
        if not self._network.alone:
            self._hp.defer(partial(self._queue, message))

    def peers(self) -> tuple[int, ...]:
        """Every live peer's id, this one's included, in rising order."""
        return tuple(sorted([self._hp.peer, *self._network.peers]))

    def stats(self) -> NetStats:
        """This host's traffic so far."""
        return self._network.stats()

    def _queue(self, message: _Broadcast) -> None:
        self._outbox.append(message)

    def _collect(self) -> list[_Broadcast]:
        outbox, self._outbox = self._outbox, []
        return outbox

    def _receive(self, message: _Broadcast, arrival: Arrival) -> None:
        self._start_second()
        self._received[arrival.peer] = count = self._received.get(arrival.peer, 0) + 1
        if count > 2 * MOST_BROADCASTS_PER_SECOND:
            self._network.count_dropped(arrival.peer, "flood")
        else:
            self._hp.emit(message.event, message.data)

    def _start_second(self) -> None:
        if (second := int(self._hp.now())) != self._second:
            self._second, self._sent, self._bytes_sent, self._received = second, 0, 0, {}
