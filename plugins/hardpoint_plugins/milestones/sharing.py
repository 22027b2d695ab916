"""Keeps this host's progress in step with the other peers'.

Every peer repeats how far it has come, and adopts anything further. So clocks are only ever corrected forwards, a
lost message is made good by the next, a newcomer catches up from anyone, and when a split heals the further side wins.
"""

import math
from typing import Annotated

import msgspec
from msgspec import Meta

from hardpoint import PluginHandle
from hardpoint_plugins.commander import Commander
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.progress import AWAY_SECONDS, Progress
from hardpoint_plugins.milestones.stamps import MOST_STAMPS
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.net import Arrival, Network

REPEAT_SECONDS = 1.0
NEWS_REPEAT_SECONDS, NEWS_LASTS = 0.1, 0.45
DIFFERENCE_LASTS = 2.0
"""Peers do not save a table at the same instant."""
_Time = Annotated[float, Meta(ge=0, le=1e9)]
_Digest = Annotated[bytes, Meta(max_length=16)]
_Count = Annotated[int, Meta(ge=0, le=2**48)]


class Status(msgspec.Struct, array_like=True):
    time: _Time
    milestone: Annotated[str, Meta(max_length=200)] | None
    """The last timed one."""
    at: _Time
    digest: _Digest
    round: _Count
    stamps_digest: _Digest
    stamps: Annotated[list[tuple[_Count, _Time]], Meta(max_length=MOST_STAMPS)] | None
    """Only while some peer may lack them."""


class Sharing:
    def __init__(
        self, hp: PluginHandle, network: Network, clock: MissionClock, timeline: Timeline, progress: Progress
    ) -> None:
        self.largest_jump = 0.0
        self._hp = hp
        self._network = network
        self._commander: Commander = hp.use("commander")
        self._clock = clock
        self._timeline = timeline
        self._progress = progress
        self._sent_at = self._news_at = -math.inf
        self._news_sent = 0
        self._has_heard = False
        self._heard: list[tuple[int, Status]] = []
        self._differing_since: dict[int, float] = {}
        network.add_topic("milestones", Status, self._receive, self._collect)

    def take_in(self) -> None:
        if self._heard:
            heard, self._heard = self._heard, []
            for peer, status in heard:
                self._adopt(status)
                self._compare_tables(peer, status)
        if not self._progress.caught_up:
            network = self._network
            informed = (self._has_heard or not network.peers) and not network.catching_up
            self._progress.caught_up = informed and not network.listening

    def _adopt(self, status: Status) -> None:
        progress, clock = self._progress, self._clock
        if status.round > progress.round and not clock.follows_game:
            clock.ahead = -self._hp.now()
            progress.start_again(status.round)
        elif status.round > progress.round and not progress.caught_up:
            progress.round = status.round
        if status.round != progress.round:
            self._has_heard = True
            return
        progress.hear_stamps(status.stamps or [])
        jump = 0 if clock.follows_game else status.time - clock.time()
        if status.stamps_digest != self._timeline.stamps.digest():
            self._news_at = self._hp.now()
            # Time must not pass over milestones that this peer has yet to hear of.
            if status.stamps is None and (jump > AWAY_SECONDS or not self._has_heard):
                return
        self._has_heard = True
        if jump > ROUNDING:
            progress.jump(jump)
            self.largest_jump = max(self.largest_jump, jump)
        if jump > AWAY_SECONDS:
            # An admin's jump to a milestone passes over the earlier ones, but not over that one.
            was_there = progress.caught_up and status.time - status.at < AWAY_SECONDS
            progress.missed_until = status.at - AWAY_SECONDS if was_there else status.time
        if status.milestone is not None:
            progress.hear_timed(status.milestone, status.at)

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
        now, timeline, progress = self._hp.now(), self._timeline, self._progress
        if progress.news != self._news_sent:
            self._news_sent, self._news_at, self._sent_at = progress.news, now, -math.inf
        has_news = now - self._news_at < NEWS_LASTS
        interval = self._network.repeat_interval(NEWS_REPEAT_SECONDS if has_news else REPEAT_SECONDS)
        if timeline.changed or now - self._sent_at < interval:
            return []
        self._sent_at, last, stamps = now, timeline.last_timed(), timeline.stamps
        name, at = (last[1].name, last[0]) if last else (None, 0.0)
        pairs = stamps.pairs() if has_news or self._network.greeted else None
        return [Status(self._clock.time(), name, at, timeline.digest, progress.round, stamps.digest(), pairs)]
