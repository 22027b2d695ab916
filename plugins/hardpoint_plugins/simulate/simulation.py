"""Steps several hosts together, each on its own slightly wrong clock."""

import math
import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from hardpoint import Emitted, Host
from hardpoint_plugins.commander import CommanderChanged
from hardpoint_plugins.milestones import Correction, Milestone
from hardpoint_plugins.net import InProcessNetwork, NetStats

_ROUNDING = 1e-9


class PeerPlan(NamedTuple):
    id: int
    joins: float = 0
    leaves: float = math.inf
    clean: bool = False
    """Whether it says goodbye, rather than crashing."""


@dataclass
class SimulatedPeer:
    plan: PeerPlan
    rate: float
    host: Host | None = None
    port: Any = None
    ended: float | None = None
    commanded: list[list[float]] = field(default_factory=list)
    """From when, and unless it still does, until when."""
    milestone: Milestone | None = None
    correction: Correction | None = None
    traffic: NetStats | None = None
    failures: int = 0


class Simulation:
    def __init__(
        self,
        path: str | os.PathLike[str],
        plans: Sequence[PeerPlan],
        network: InProcessNetwork,
        *,
        drift: float = 0,
        seed: int = 0,
        mods: Iterable[str | os.PathLike[str]] = (),
        settings: Mapping[str, Any] | Sequence[str] = (),
        listeners: Iterable[Callable[[Emitted], object]] = (),
        explain: Callable[[str], object] | None = None,
        as_asked: bool = False,
    ) -> None:
        """Listeners hear every host's events, with `t` on the simulation's clock."""
        clocks = random.Random(f"{seed}:clocks")
        self.peers = [SimulatedPeer(plan, 1 + clocks.uniform(-drift, drift)) for plan in plans]
        self.network = network
        self.tick_rate = 20.0
        self._path, self._seed, self._mods, self._settings = path, seed, list(mods), settings
        self._listeners, self._explain, self._as_asked = list(listeners), explain, as_asked
        self._base, self._ticks = 0.0, 0

    @property
    def hosts(self) -> dict[int, Host]:
        return {peer.plan.id: peer.host for peer in self.peers if peer.host}

    def join(self, id: int) -> None:
        """Start one more peer now, with a true clock."""
        self.peers.append(SimulatedPeer(PeerPlan(id, self.network.now), 1.0))
        self._join(self.peers[-1])

    def crash(self, id: int) -> None:
        for peer in self.peers:
            if peer.host and peer.plan.id == id:
                self._end(peer, clean=False)

    def step(self) -> None:
        self._come_and_go()
        self._ticks += 1
        self.network.now = self._base + self._ticks / self.tick_rate
        for peer in self.peers:
            if peer.host:
                peer.host.step(peer.rate / self.tick_rate)

    def run_until(self, time: float) -> None:
        while self.network.now < time - _ROUNDING:
            self.step()

    def __enter__(self) -> Self:
        try:
            self._come_and_go()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        for peer in self.peers:
            if peer.host:
                self._end(peer, clean=True)

    def _come_and_go(self) -> None:
        now = self.network.now + _ROUNDING
        for peer in self.peers:
            if peer.host and peer.plan.leaves <= now:
                self._end(peer, peer.plan.clean)
        for peer in self.peers:
            if peer.host is None and peer.ended is None and peer.plan.joins <= now:
                self._join(peer)

    def _join(self, peer: SimulatedPeer) -> None:
        def hear(emitted: Emitted) -> None:
            if peer.ended is None or peer.port.connected:
                self._note_command(peer, emitted.data)
                for listener in self._listeners:
                    listener(emitted._replace(t=self.network.now))

        given, id = self._settings, peer.plan.id
        settings = {**given, "net.id": id} if isinstance(given, Mapping) else [*given, f"net.id={id}"]
        peer.host = Host.open(
            self._path, mods=self._mods, settings=settings, seed=self._seed, dry=True, explain=self._explain,
            watch=False, persist=False, plugins={"simulated_link": self.network.plugin()}, listeners=[hear],
            as_asked=self._as_asked,
        )  # fmt: skip
        peer.port = self.network.ports[-1]
        if peer.host.tick_rate != self.tick_rate:
            self._base, self._ticks, self.tick_rate = self.network.now, 0, peer.host.tick_rate

    def _end(self, peer: SimulatedPeer, clean: bool) -> None:
        host, peer.host, peer.ended = peer.host, None, self.network.now
        assert host
        milestones = host.use("milestones")
        peer.milestone, peer.correction = milestones.current(), milestones.largest_correction()
        peer.traffic, peer.failures = host.use("net").stats(), host.failures
        self._stand_down(peer)
        if not clean:
            peer.port.close()
        host.close()

    def _note_command(self, peer: SimulatedPeer, event: object) -> None:
        if isinstance(event, CommanderChanged):
            self._stand_down(peer)
            if event.commander == peer.plan.id:
                peer.commanded.append([self.network.now])

    def _stand_down(self, peer: SimulatedPeer) -> None:
        if peer.commanded and len(peer.commanded[-1]) == 1:
            peer.commanded[-1].append(self.network.now)
