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
from hardpoint_plugins.milestones.history import MOST_STAMPS, Count, Stamp, Time
from hardpoint_plugins.milestones.peers.history_sync import NEWS_LASTS, Digest, HistorySync
from hardpoint_plugins.milestones.progress import AWAY_SECONDS, STALE_SECONDS, Progress
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.net import Arrival, Network

REPEAT_SECONDS = 1.0
NEWS_REPEAT_SECONDS = 0.1
CLEARING_PATIENCE = 1.0
"""The peer that has sent some occurrences may be gone before it has sent the rest. They are then decided anew."""
DIFFERENCE_LASTS = 2.0
"""Peers do not save a table at the same instant."""


class Status(msgspec.Struct, array_like=True):
    time: Time
    milestone: Annotated[str, Meta(max_length=200)] | None
    """The last timed one."""
    at: Time
    digest: Digest
    round: Count
    stamps_digest: Digest
    stamps: Annotated[list[Stamp], Meta(max_length=MOST_STAMPS)] | None
    """Only while some peer may differ."""
    judged_until: Time = 0
    is_ready: bool = True
    """A new commander judges only once it has caught up. Until then the last one goes on, so no event is missed."""
    jumped_to: Time = 0


class Sharing:
    def __init__(
        self,
        hp: PluginHandle,
        network: Network,
        clock: MissionClock,
        timeline: Timeline,
        progress: Progress,
        history_sync: HistorySync,
    ) -> None:
        self.largest_jump = 0.0
        self._hp = hp
        self._network = network
        self._commander: Commander = hp.use("commander")
        self._clock = clock
        self._timeline = timeline
        self._progress = progress
        self._history_sync = history_sync
        self._sent_at = self._news_at = -math.inf
        self._news_sent = 0
        self._has_heard = False
        self._heard: list[tuple[int, Status]] = []
        self._not_ready: set[int] = set()
        self._judge, self._last_growth = 0, (b"", 0.0)
        self._differing_since: dict[int, float] = {}
        network.add_topic("milestones", Status, self._receive, self._collect)
        history_sync.add_topics()

    def take_in(self) -> None:
        self._history_sync.take_in(self._progress.round)
        progress, network, queue = self._progress, self._network, self._progress.judge.watcher.queue
        heard, self._heard = self._heard, []
        for peer, status in heard:
            self._adopt(status)
            self._compare_tables(peer, status)
            (self._not_ready.discard if status.is_ready else self._not_ready.add)(peer)
            if peer == self._judge:
                queue.note_judge_heard()
        if not progress.caught_up:
            informed = (self._has_heard or not network.peers) and not network.catching_up
            is_level = (progress.has_all_done or not network.peers) and not self._history_sync.has_memory_to_adopt
            progress.caught_up = informed and is_level and not network.listening
            if any(peer not in self._not_ready for peer in network.peers):
                queue.leave_to_others()
        self._choose_judge()

    def finish_tick(self) -> None:
        self._history_sync.adopt_memory(self._judge)

    def _choose_judge(self) -> None:
        progress, history, me, now = self._progress, self._timeline.history, self._hp.peer, self._hp.now()
        ready = (peer for peer in self._network.peers if peer not in self._not_ready)
        self._judge = max([me * self._history_sync.is_ready, *ready])
        if history.is_all_cleared or history.digest() != self._last_growth[0]:
            self._last_growth = history.digest(), now
        elif self._judge == me and now > self._last_growth[1] + CLEARING_PATIENCE:
            history.drop_uncleared()
        progress.decides = self._judge == me and history.is_all_cleared
        progress.judge.watcher.queue.judges_here = self._judge == me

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
        jump = 0 if clock.follows_game else status.time - clock.time()  # no peer can move a game's clock
        lacks_nothing = self._compare_histories(status)
        # Time must not pass over milestones that this peer has yet to hear of.
        if not lacks_nothing and (jump > AWAY_SECONDS or not self._has_heard):
            return
        self._has_heard = True
        if jump > ROUNDING:
            progress.jump(jump)
            self.largest_jump = max(self.largest_jump, jump)
        if jump > AWAY_SECONDS:
            # An admin's jump to a milestone passes over the earlier ones, but not over that one.
            is_fresh = status.time - status.jumped_to < STALE_SECONDS
            goal = status.jumped_to if is_fresh else status.at if status.time - status.at < AWAY_SECONDS else 0
            progress.missed_until = goal - AWAY_SECONDS if goal and progress.caught_up else status.time
            progress.jumped_to = status.jumped_to
        if lacks_nothing:
            progress.judged_until = max(progress.judged_until, min(status.judged_until, clock.time()))
            if status.milestone is not None:
                progress.hear_timed(status.milestone, status.at)

    def _compare_histories(self, status: Status) -> bool:
        """True if this peer has all that that one has. It may then do all that."""
        history, stamps = self._timeline.history, status.stamps
        self._history_sync.take_in(status.round)
        history.merge_stamps(stamps or ())
        if status.stamps_digest == history.digest():
            stamps = history.stamps()
        else:
            self._news_at = self._hp.now()
            if stamps is None or not self._history_sync.compare(stamps):
                return False
        if history.clear_up_to(stamps):
            self._progress.history_changed()
        return True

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
        self._sent_at, last, history = now, timeline.last_timed(), timeline.history
        name, at = (last[1].name, last[0]) if last else (None, 0.0)
        self._history_sync.prepare(is_needed := has_news or self._network.greeted)
        stamps = history.stamps() if is_needed else None
        time, digests = self._clock.time(), (timeline.digest, progress.round, history.digest())
        more = progress.judged_until, self._history_sync.is_ready, progress.jumped_to
        return [Status(time, name, at, *digests, stamps, *more)]
