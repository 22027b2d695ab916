"""One host's place on the network: greeting, heartbeats, and the topics that plugins talk on."""

import math
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from typing import Any, NamedTuple, TypeVar

import msgspec

from hardpoint import BadValue, PluginHandle
from hardpoint_plugins.net import packets
from hardpoint_plugins.net.known_peers import KnownPeers
from hardpoint_plugins.net.packets import GOODBYE, GREETING, BadPacket, Message, Packet
from hardpoint_plugins.net.records import NetStats, Transport

T = TypeVar("T")

LISTEN_SECONDS = 1.5
GREET_EVERY = 0.1
"""Often enough that a newcomer catches up in its listening time, even on a lossy link."""
GREETING_LASTS = 0.5
MOST_PACKETS_PER_SECOND = 2_000
MOST_BYTES_PER_SECOND = 4 * 2**20
MOST_MESSAGES_PER_SECOND = 50_000
GOODBYES = 5
_ROUNDING = 1e-9


class Arrival(NamedTuple):
    """Where a message came from."""

    peer: int
    run: object
    """The same for all messages from one start of that peer."""
    number: int
    """Rises with each packet of a run, so that an older message can be told from a newer."""
    late: float
    """Seconds by which it is older than the newest heard from that run."""


class _Topic(NamedTuple):
    decode: Callable[[msgspec.Raw], Any]
    receive: Callable[[Any, Arrival], None]
    collect: Callable[[], Iterable[object]]


class Network:
    """What plugins are given through the `join_network` hook. A lone host has no transport."""

    def __init__(self, hp: PluginHandle, transport: Transport | None, share_deaths: bool = False) -> None:
        self.alone = transport is None
        self.share_deaths = share_deaths
        self.window = 10.0
        """A peer that is silent for this long is gone."""
        self.catching_up: set[str] = set()
        """The topics whose state this newcomer has yet to get from its peers. Each adds and removes its own name."""
        self._hp = hp
        self._transport = transport
        self._known = KnownPeers(hp)
        self._topics: dict[str, _Topic] = {}
        self._run, self._numbers = hp.ask("run", bytes, lambda: os.urandom(8), b""), 0
        self._was_connected = False
        self._greet_until = self._greeted_at = self._sent_at = self._twin_first_heard = -math.inf
        self._twin_last_heard = self._silent_until = -math.inf
        self._twin_reported = False
        self._twin_run, self._twin_older = b"", 0.0
        self._second = 0
        self._load: dict[int, list[int]] = {}
        self._traffic: Counter[str] = Counter()
        self._dropped: Counter[str] = Counter()

    @property
    def peers(self) -> Collection[int]:
        """The other peers heard from within the window."""
        return self._known.peers.keys()

    @property
    def listening(self) -> bool:
        """This host has only just started, and does not yet know who else is there."""
        return not self.alone and self._hp.uptime() < LISTEN_SECONDS - _ROUNDING

    @property
    def greeted(self) -> bool:
        """A newcomer is asking for news, so repeat what matters every `GREET_EVERY` seconds."""
        return self._hp.uptime() - self._greeted_at < GREETING_LASTS

    def add_topic(
        self, name: str, kind: type[T], receive: Callable[[T, Arrival], None], collect: Callable[[], Iterable[T]]
    ) -> None:
        """`collect()` gives what to send at the end of each frame. `receive` gets each valid message."""
        self._topics[name] = _Topic(msgspec.msgpack.Decoder(kind).decode, receive, collect)

    def repeat_interval(self, usual: float) -> float:
        """How often a topic should repeat its state just now."""
        return (min(usual, GREET_EVERY) if self.greeted else usual) - _ROUNDING

    def count_dropped(self, peer: int, cause: str) -> None:
        self._dropped[cause] += 1
        if self._dropped[cause] == 1 and cause not in ("repeated", "twin"):
            advice = " Upgrade every peer to the same Hardpoint." if cause in ("version", "malformed") else ""
            self._hp.warn(f"dropped a message from peer {peer} ({cause}); more of that kind are only counted.{advice}")

    def stats(self) -> NetStats:
        traffic, transport = self._traffic, self._transport
        dropped = self._dropped + Counter(
            flood=transport.overflowed if transport else 0, stale=getattr(transport, "stale", 0)
        )
        return NetStats(
            bool(transport and transport.connected), traffic["packets sent"], traffic["bytes sent"],
            traffic["packets received"], traffic["bytes received"], dict(dropped),
        )  # fmt: skip

    def receive(self) -> None:
        """Take in what has arrived, and forget the peers that have fallen silent."""
        self._poll(self._arrive)
        self._expire_peers()

    def _poll(self, deliver: Callable[[tuple[int, bytes]], None]) -> None:
        assert self._transport
        for arrival in self._transport.receive():
            deliver(arrival)

    def _arrive(self, arrival: tuple[int, bytes]) -> None:
        now, (peer, data) = self._hp.uptime(), arrival
        if int(now) != self._second:
            self._second, self._load = int(now), {}
        try:
            self._take(peer, data, now)
        except BadPacket as refusal:
            self.count_dropped(peer, str(refusal))

    @property
    def _patience(self) -> float:
        """Three heartbeats."""
        return 3 * min(1.0, self.window / 10)

    def _expire_peers(self) -> None:
        self._known.expire(self._hp.uptime() - self.window - _ROUNDING)

    def send(self, leaving: bool = False) -> None:
        assert self._transport
        now = self._hp.uptime()
        # Collected even when they cannot be sent, so that nothing stale is left to go out later.
        bodies = [(name, body) for name, topic in self._topics.items() for body in topic.collect()]
        connected = self._transport.connected and now >= self._silent_until
        if connected and not self._was_connected:
            self._greet_until = now + LISTEN_SECONDS
        self._was_connected = connected
        greeting = now < self._greet_until
        quiet = (GREET_EVERY if greeting or self.greeted else min(1.0, self.window / 10)) - _ROUNDING
        if not connected or not (bodies or leaving or now - self._sent_at >= quiet):
            return
        self._sent_at = now
        for batch in packets.batches([(name, msgspec.Raw(packets.encode(body))) for name, body in bodies]):
            self._send(batch, GREETING if greeting else 0)
        for _ in range(GOODBYES if leaving else 0):
            self._send([], GOODBYE)

    def _send(self, messages: list[Message], flags: int) -> None:
        assert self._transport
        self._numbers += 1
        data = packets.encode(Packet(packets.VERSION, self._run, self._numbers, self._hp.uptime(), flags, messages))
        self._traffic["packets sent"] += 1
        self._traffic["bytes sent"] += len(data)
        self._transport.send(data)

    def _take(self, peer: int, data: bytes, now: float) -> None:
        self._traffic["packets received"] += 1
        self._traffic["bytes received"] += len(data)
        if not 1 <= peer <= 255:
            raise BadPacket("malformed")
        load = self._load.setdefault(peer, [0, 0, 0])
        load[0] += 1
        load[1] += min(len(data), packets.MAX_PACKET_BYTES)
        if load[0] > MOST_PACKETS_PER_SECOND or load[1] > MOST_BYTES_PER_SECOND or load[2] > MOST_MESSAGES_PER_SECOND:
            raise BadPacket("flood")
        packet = packets.decode(data)
        load[2] += len(packet.messages)
        if peer == self._hp.peer:
            self._hear_twin(packet, now)
            return
        if packet.flags & GREETING:  # even from a seeming twin, which may be a quick restart
            self._greeted_at = now
        run = self._known.hear(peer, packet, now, self._patience)
        arrival = Arrival(peer, run, packet.number, run.uptime - packet.uptime)
        for name, body in packet.messages:
            if topic := self._topics.get(name):
                try:
                    topic.receive(topic.decode(body), arrival)
                except (ValueError, RecursionError, BadValue):
                    self.count_dropped(peer, "malformed")

    def _hear_twin(self, packet: Packet, now: float) -> None:
        """Another host has this one's id. The younger of the two keeps silent for as long as that lasts."""
        if packet.run == self._run or packet.flags & GOODBYE:
            return
        if now - self._twin_last_heard > self.window:
            self._twin_first_heard, self._twin_reported = now, False
        self._twin_last_heard = now
        if packet.run != self._twin_run:  # judged once, or a twin with a fast clock would soon be the older
            self._twin_run, self._twin_older = packet.run, packet.uptime - now
        older = self._twin_older
        yields = older > 1 or (older >= -1 and packet.run > self._run)
        if yields:
            self._silent_until = now + self._patience
        # Just after a restart, this may be only an echo of this host's own last run.
        if not self._twin_reported and (older < -1 or now - self._twin_first_heard >= 1):
            self._twin_reported = True
            self._hp.report(
                f"two peers have the id {self._hp.peer}. Give each its own net.id, from 1 to 255. "
                f"Until then, {'this one' if yields else 'the other'} only listens."
            )
