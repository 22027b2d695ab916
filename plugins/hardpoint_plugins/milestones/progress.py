"""Reaches each milestone once, in order: by this host's own judgement if it commands, or on word from elsewhere."""

import math
from collections import deque

from hardpoint import PluginHandle
from hardpoint_plugins.commander import Commander
from hardpoint_plugins.milestones.actions import MilestoneActions
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.judge import Judge
from hardpoint_plugins.milestones.records import Entry, MilestoneReached
from hardpoint_plugins.milestones.stamps import Pairs
from hardpoint_plugins.milestones.timeline import MISSION, ROUNDING, Timeline
from hardpoint_plugins.milestones.tracks import Tracks
from hardpoint_plugins.world import WorldAccess

AWAY_SECONDS = 1.0
"""A larger jump of the clock means that this peer missed that time."""
STALE_SECONDS = 5.0
"""A stamp that is older when it arrives was missed too."""
SMALLEST_SKIP = 0.1
"""Moving every unit on is costly, so the small jumps that keep clocks in step are saved up."""


class Progress:
    def __init__(
        self, hp: PluginHandle, access: WorldAccess, clock: MissionClock, timeline: Timeline, tracks: Tracks
    ) -> None:
        self.round = 0
        """Counts the times that the milestones were re-armed."""
        self.caught_up = self.is_resumed = False
        self.news = 0
        """Counts the milestones that this host itself decided on."""
        self.changes = 0
        """Counts all that is worth saving at once."""
        self.missed_until = self.done_until = -math.inf
        """The second is how far an earlier run of this host had come."""
        self._hp = hp
        self._commander: Commander = hp.use("commander")
        self._skip = access.skip
        self._clock = clock
        self._timeline = timeline
        self._tracks = tracks
        self._actions = MilestoneActions(hp, access, timeline)
        self.judge = Judge(hp, access, timeline, self.go_on)
        self._last_tick = self._unskipped = 0.0
        self._jumped = self._busy = False
        self._told: list[tuple[str, float]] = []
        """The last timed milestone of each peer that was just heard."""
        self._stamped: deque[tuple[float, str]] = deque()
        """Reached elsewhere, and not yet here."""
        self._forced: deque[str] = deque()
        self._forced_until = -math.inf
        timeline.on_change = lambda: self.judge.listen_for(e for table in timeline.tables.values() for e in table)

    def take_new_tables(self) -> None:
        """As of the last tick, which is where the units were when the tables came."""
        timeline, listed = self._timeline, self._timeline.index_of
        timeline.rebuild(self._last_tick)
        long_past = [at for at, e in timeline.timed if e.name not in listed and at < self._last_tick - AWAY_SECONDS]
        self.missed_until = max([self.missed_until, *long_past])
        self._tracks.lay(timeline.timed, self._mod_of, self._last_tick)
        self._stamps_changed()

    def jump(self, seconds: float) -> None:
        self._clock.ahead += seconds
        self.note_jump(seconds)

    def note_jump(self, seconds: float) -> None:
        self._unskipped += max(seconds, 0)
        self._jumped = True

    def hear_timed(self, name: str, at: float) -> None:
        if name not in self._timeline.reached:
            self._told.append((name, at))

    def hear_stamps(self, pairs: Pairs) -> None:
        if self._timeline.stamps.merge(pairs):
            self.changes += 1
            self._stamps_changed()

    def force(self, name: str) -> None:
        self._forced.append(name)
        if not self._busy and self._timeline.changed:
            self.take_new_tables()
        self.go_on()

    def start_again(self, round: int, time: float = 0.0) -> None:
        self.round, self.changes = round, self.changes + 1
        self.missed_until = self.done_until = self._forced_until = -math.inf
        self._last_tick, self._unskipped = time, 0.0
        self._told.clear()
        self._stamped.clear()
        self._timeline.start_again()
        self.judge.start_again()
        self._tracks.start_again(time)

    def tick(self) -> None:
        self._last_tick = time = self._clock.time()
        if self._timeline.index_of or self._jumped:
            self._tracks.update(time, self._jumped, self._clock.running)
            self._jumped = False
            self.go_on()
        self._told.clear()

    def go_on(self) -> None:
        """Reach all that is due. An entry's `run` may ask for more, which waits its turn."""
        if self._busy or not self._clock.known:
            return
        self._busy = True
        try:
            while self._reach_next():
                pass
            if self._unskipped >= SMALLEST_SKIP:
                self._move_world_on(self._unskipped)
        finally:
            self._busy = False

    def _reach_next(self) -> bool:
        timeline, time = self._timeline, self._clock.time()
        if timeline.changed:
            # A `run` has defined more. That waits for the next tick, unless it may have been missed too.
            if not (self._stamped or any(name not in timeline.reached for name, _ in self._told)):
                return False
            self.take_new_tables()
        timed = timeline.next_timed()
        if timed and not self._is_due(timed[0], time):
            timed = None
        if self._stamped and not (timed and timed[0] <= self._stamped[0][0]):
            stamp, name = self._stamped.popleft()
            self._reach(timeline.conditional[name], stamp, missed=stamp < time - STALE_SECONDS)
        elif timed:
            self._reach(timed[1], timed[0])
        elif self._forced:
            self._force(self._forced.popleft(), time)
        elif timeline.conditional and (entry := self._next_true(time)):
            self._stamp(entry, time)
        else:
            return False
        return True

    def _is_due(self, at: float, time: float) -> bool:
        timeline = self._timeline
        if at > time + AWAY_SECONDS and (self._clock.follows_game or not self._told):
            return False
        # With a name that this peer lacks, the tables differ, so go by its time.
        ahead = [(name, theirs) for name, theirs in self._told if name not in timeline.reached]
        if at <= self.done_until or any(name in timeline.index_of or at <= theirs for name, theirs in ahead):
            return True
        due = at <= self._forced_until or (at <= time + ROUNDING and self._judges())
        self.news += due
        return due

    def _judges(self) -> bool:
        return self.caught_up and self._commander.is_me()

    def _next_true(self, time: float) -> Entry | None:
        if not (self.judge.has_work(time) and self._judges()):
            return None
        if self._unskipped >= SMALLEST_SKIP:
            self._move_world_on(self._unskipped)
        return self.judge.next_true(time)

    def _force(self, name: str, time: float) -> None:
        timeline = self._timeline
        if name in timeline.reached or name not in timeline.index_of:
            return
        if name in timeline.conditional:
            self._stamp(timeline.conditional[name], time)
            return
        self._forced_until = at = next(at for at, entry in timeline.timed if entry.name == name)
        if at > time:
            self.missed_until = max(self.missed_until, at - AWAY_SECONDS)
            self.jump(at - time)
            self._tracks.update(at, False, self._clock.running)

    def _stamp(self, entry: Entry, time: float) -> None:
        self._timeline.stamps.add(entry.name, time)
        self.news += 1
        self._reach(entry, time, decided_now=True)

    def _reach(self, entry: Entry, at: float, missed: bool = False, decided_now: bool = False) -> None:
        timeline, world_time = self._timeline, self._clock.time() - self._unskipped
        if at > world_time and self._unskipped:
            self._move_world_on(min(at - world_time, self._unskipped))
        catch_up = not decided_now and (missed or at <= self.missed_until)
        timeline.reached.add(entry.name)
        self.changes += 1
        self.judge.note_reached(entry.name)
        event = MilestoneReached(entry.name, timeline.index_of[entry.name], at, catch_up)
        done_before = not decided_now and at <= self.done_until
        (self._hp.emit_again if done_before else self._hp.emit)(event)
        self._hp.admin.checkpoints.hurry(large_too=True)
        if not catch_up:
            self._actions.tell_players(entry)
        late = world_time - at
        self._actions.change_world(entry, self._mod_of(entry), late if late > self._hp.tick_seconds else 0, done_before)
        if entry.run and not (done_before and self._hp.remembers(self._mod_of(entry))):
            entry.run(event)

    def _mod_of(self, entry: Entry) -> str:
        """Whose permission its orders need."""
        owner = self._timeline.owner_of[entry.name]
        return self._hp.id if owner == MISSION else owner

    def _move_world_on(self, seconds: float) -> None:
        self._unskipped -= seconds
        self._skip(seconds, None)
        self.judge.test_all()

    def _stamps_changed(self) -> None:
        timeline = self._timeline
        self._stamped = deque(timeline.stamps.in_order(timeline.conditional.keys() - timeline.reached))
        self.judge.test_all()
