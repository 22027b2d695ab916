"""How far the mission has come, kept in step with the other peers.

Only the commander reaches a milestone by its own clock. Every peer repeats how far it has come, and adopts
anything further. So clocks are only ever corrected forwards, a lost message is made good by the next, a
newcomer catches up from anyone, and when a split heals the further side wins.
"""

import math
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.commander import Commander
from hardpoint_plugins.milestones.records import MilestoneReached
from hardpoint_plugins.milestones.timeline import Timeline
from hardpoint_plugins.milestones.tracks import Tracks
from hardpoint_plugins.net import Arrival, Network

REPEAT_SECONDS = 1.0
NEWS_REPEAT_SECONDS, NEWS_LASTS = 0.1, 0.45
AWAY_SECONDS = 1.0
"""A larger jump of the clock means that this peer missed that time."""
DIFFERENCE_LASTS = 2.0
"""Peers do not save a table at the same instant."""
_Time = Annotated[float, Meta(ge=0, le=1e9)]
_ROUNDING = 1e-9


class Status(msgspec.Struct, array_like=True):
    time: _Time
    milestone: Annotated[str, Meta(max_length=200)] | None
    at: _Time
    digest: Annotated[bytes, Meta(max_length=16)]


class Progress:
    def __init__(
        self, hp: PluginHandle, network: Network, commander: Commander, timeline: Timeline, tracks: Tracks
    ) -> None:
        self.largest_jump = 0.0
        self._hp = hp
        self._network = network
        self._commander = commander
        self._timeline = timeline
        self._tracks = tracks
        self._ahead = 0.0
        """Mission time less this host's own."""
        self._last_tick = 0.0
        self._missed_until = self._sent_at = self._news_at = -math.inf
        self._heard: list[tuple[int, Status]] = []
        self._differing_since: dict[int, float] = {}
        network.add_topic("milestones", Status, self._receive, self._collect)

    def time(self) -> float:
        return self._hp.now() + self._ahead

    def tick(self) -> None:
        timeline = self._timeline
        if timeline.changed:
            self._take_new_tables()
        heard, self._heard = self._heard, []
        jumped = bool(heard) and self._correct_clock(max(status.time for _, status in heard))
        self._last_tick = time = self.time()
        if timeline.entries or jumped:
            self._tracks.update(time, jumped)
        for peer, status in heard:
            self._adopt(status)
            self._compare_tables(peer, status)
        while (index := timeline.next_index()) < len(timeline.entries) and timeline.entries[
            index
        ].at <= time + _ROUNDING:
            if timeline.changed or not self._commander.is_me():
                break
            self._reach(index)
            self._news_at, self._sent_at = self._hp.now(), -math.inf

    def _take_new_tables(self) -> None:
        """As of the last tick, which is where the units were when the tables came."""
        timeline = self._timeline
        listed = {entry.name for entry in timeline.entries}
        timeline.rebuild(self._last_tick)
        long_past = [e.at for e in timeline.entries if e.name not in listed and e.at < self._last_tick - AWAY_SECONDS]
        self._missed_until = max([self._missed_until, *long_past])
        self._tracks.lay(timeline.entries, self._last_tick)

    def _correct_clock(self, furthest: float) -> bool:
        jump = furthest - self.time()
        if jump <= _ROUNDING:
            return False
        self._ahead += jump
        self.largest_jump = max(self.largest_jump, jump)
        if jump > AWAY_SECONDS:
            self._missed_until = furthest
        return True

    def _adopt(self, status: Status) -> None:
        timeline = self._timeline
        while status.milestone is not None and status.milestone not in timeline.reached:
            if timeline.changed:  # a `run` has defined more, which may have been missed too
                self._take_new_tables()
            index, names = timeline.next_index(), [entry.name for entry in timeline.entries]
            # With a name that this peer lacks, the tables differ, so go by its time.
            if index == len(names) or (status.milestone not in names and timeline.entries[index].at > status.at):
                return
            self._reach(index)

    def _reach(self, index: int) -> None:
        entry = self._timeline.entries[index]
        self._timeline.reached.add(entry.name)
        event = MilestoneReached(entry.name, index + 1, entry.at, entry.at <= self._missed_until)
        self._hp.emit(event)
        if entry.run:
            entry.run(event)

    def _compare_tables(self, peer: int, status: Status) -> None:
        if status.digest == self._timeline.digest:
            self._differing_since.pop(peer, None)
        elif self._hp.now() - self._differing_since.setdefault(peer, self._hp.now()) >= DIFFERENCE_LASTS:
            self._differing_since[peer] = math.inf
            waits = " It commands, so milestones that it lacks wait." if peer == self._commander.current() else ""
            self._hp.warn(
                f"peer {peer}'s milestone table differs from this one's.{waits} Give every peer the same mods."
            )

    def _receive(self, status: Status, arrival: Arrival) -> None:
        self._heard.append((arrival.peer, status))

    def _collect(self) -> list[Status]:
        now, timeline = self._hp.now(), self._timeline
        usual = NEWS_REPEAT_SECONDS if now - self._news_at < NEWS_LASTS else REPEAT_SECONDS
        if timeline.changed or now - self._sent_at < self._network.repeat_interval(usual):
            return []
        self._sent_at, index = now, timeline.next_index()
        last = timeline.entries[index - 1] if index else None
        return [Status(self.time(), last.name if last else None, last.at if last else 0.0, timeline.digest)]
