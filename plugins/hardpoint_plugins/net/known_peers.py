"""Who is out there."""

from dataclasses import dataclass

from hardpoint import PluginHandle
from hardpoint_plugins.net.packets import GOODBYE, BadPacket, Packet
from hardpoint_plugins.net.records import PeerJoined, PeerLeft

REMEMBERED_PACKETS = 1024
MOST_RUNS_OF_ONE_PEER = 8
RACING_RATE, RACING_SLACK = 2, 5.0
"""A clock that has gone more than this many times as far as ours, plus these seconds, is not in real time."""


@dataclass(eq=False)
class Run:
    """One peer, from one start to its end."""

    peer: int
    first_heard: float
    last_heard: float = 0.0
    uptime: float = 0.0
    """The latest that it has reported."""
    ended: bool = False
    rival_since: float | None = None
    """Its uptime when it turned up beside another run of its id. Nothing, once it speaks for that id."""
    newest: int = -1
    seen: int = 0
    """A bit for each packet, counted back from `newest`."""

    def count(self, number: int) -> None:
        behind = self.newest - number
        if behind < 0:
            self.seen = (self.seen << min(-behind, REMEMBERED_PACKETS) | 1) & ((1 << REMEMBERED_PACKETS) - 1)
            self.newest = number
        elif behind >= REMEMBERED_PACKETS or self.seen >> behind & 1 or self.ended:
            raise BadPacket("repeated")
        else:
            self.seen |= 1 << behind


class KnownPeers:
    def __init__(self, hp: PluginHandle) -> None:
        self.peers: dict[int, float] = {}
        """Each live peer, and when it was last heard."""
        self._hp = hp
        self._runs: dict[int, dict[bytes, Run]] = {}
        self._speakers: dict[int, Run] = {}

    def hear(self, peer: int, packet: Packet, now: float, patience: float) -> Run:
        """A run keeps its id until it ends, or has been silent for `patience` seconds."""
        run = self._run(peer, packet.run, now)
        self._refuse_twin(run, packet, now, patience)
        run.count(packet.number)
        run.last_heard, run.uptime = now, max(run.uptime, packet.uptime)
        if packet.flags & GOODBYE:
            run.ended = True
            others = [each.last_heard for each in self._runs[peer].values() if not each.ended]
            # A run that began after this one, or went on beside it, keeps the id alive.
            if peer in self.peers and max(others, default=-1) <= run.first_heard:
                del self.peers[peer]
                self._hp.emit(PeerLeft(peer, "left"))
        elif not run.ended:
            if peer not in self.peers:
                self._hp.emit(PeerJoined(peer))
            self.peers[peer] = now
        return run

    def expire(self, silent_since: float) -> None:
        if self.peers and min(self.peers.values()) < silent_since:
            for peer in sorted(peer for peer, heard in self.peers.items() if heard < silent_since):
                del self.peers[peer]
                self._hp.emit(PeerLeft(peer, "silent"))

    def _refuse_twin(self, run: Run, packet: Packet, now: float, patience: float) -> None:
        speaker = self._speakers.get(run.peer, run)
        if speaker is not run and not run.ended:
            taken = not speaker.ended and now - speaker.last_heard < patience
            if taken and run.rival_since is None:
                run.rival_since, run.first_heard = packet.uptime, now
            allowed = RACING_RATE * (now - run.first_heard) + RACING_SLACK
            if taken or (run.rival_since is not None and packet.uptime - run.rival_since > allowed):
                run.last_heard = now
                raise BadPacket("twin")
        if not run.ended:
            self._speakers[run.peer], run.rival_since = run, None

    def _run(self, peer: int, id: bytes, now: float) -> Run:
        runs = self._runs.setdefault(peer, {})
        if id not in runs:
            oldest = min(runs, key=lambda each: runs[each].last_heard, default=None)
            if oldest is not None and len(runs) >= MOST_RUNS_OF_ONE_PEER:
                if now - runs[oldest].last_heard < 1:
                    raise BadPacket("flood")
                del runs[oldest]
            runs[id] = Run(peer, now)
        return runs[id]
