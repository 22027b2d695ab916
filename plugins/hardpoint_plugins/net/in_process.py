"""A network between hosts in one process, with seeded loss, delay and partitions."""

import heapq
import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple

from hardpoint import hookimpl


class Partition(NamedTuple):
    """Between those times, peers hear only their own group. Peers in no group form one more."""

    groups: Sequence[Sequence[int]]
    begins: float
    ends: float

    def separates(self, a: int, b: int, now: float) -> bool:
        return self.begins <= now < self.ends and any((a in group) != (b in group) for group in self.groups)


class InProcessNetwork:
    """Open each host with `plugins={"link": network.plugin()}`. Whoever steps the hosts sets `now`."""

    def __init__(
        self, seed: int = 0, loss: float = 0, delay: float = 0, repeats: float = 0, partitions: Sequence[Partition] = ()
    ) -> None:
        self.now = 0.0
        self.partitions = list(partitions)
        self.ports: list[Port] = []
        self._loss, self._delay, self._repeats = loss, delay, repeats
        self._random = random.Random(f"{seed}:network").random
        self._order = itertools.count()

    def plugin(self) -> type:
        connect = self.connect

        class Link:
            requires = ("net",)

            @hookimpl
            def open_net_transport(self, peer: int) -> "Port":
                return connect(peer)

        return Link

    def connect(self, peer: int) -> "Port":
        self.ports.append(Port(self, peer))
        return self.ports[-1]

    def carry(self, sender: "Port", packet: bytes) -> None:
        now, chance = self.now, self._random
        for port in self.ports:
            if port is sender or any(each.separates(sender.peer, port.peer, now) for each in self.partitions):
                continue
            for _ in range(2 if self._repeats and chance() < self._repeats else 1):
                if chance() >= self._loss:
                    arrives = now + self._delay * (0.5 + chance())
                    heapq.heappush(port.on_the_way, (arrives, next(self._order), sender.peer, packet))


class Port:
    """One host's transport. Closing it before its host is a crash: the goodbye never gets out."""

    overflowed = 0

    def __init__(self, network: InProcessNetwork, peer: int) -> None:
        self.peer = peer
        self.connected = True
        self.on_the_way: list[tuple[float, int, int, bytes]] = []
        self._network = network

    def send(self, packet: bytes) -> None:
        if self.connected:
            self._network.carry(self, packet)

    def receive(self) -> list[tuple[int, bytes]]:
        arrived = []
        while self.on_the_way and self.on_the_way[0][0] <= self._network.now:
            arrived.append(heapq.heappop(self.on_the_way)[2:])
        return arrived

    def close(self) -> None:
        if self.connected:
            self.connected = False
            self._network.ports.remove(self)
