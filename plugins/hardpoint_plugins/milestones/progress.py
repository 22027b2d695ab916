"""Does each milestone in its turn: by this host's own judgement if it commands, or on word from elsewhere."""

import math
from collections import deque
from collections.abc import Callable

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.acting.actor import MilestoneActions, Turn
from hardpoint_plugins.milestones.acting.tracks import Tracks
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.entries.actions import amounts
from hardpoint_plugins.milestones.entries.conditions import is_finished, repeats
from hardpoint_plugins.milestones.entries.draws import decide, drawn_actions, needs_deciding
from hardpoint_plugins.milestones.history import Occurrence, key_of
from hardpoint_plugins.milestones.judging.judge import Judge, Verdict
from hardpoint_plugins.milestones.judging.runaways import TRUSTED_TIMES
from hardpoint_plugins.milestones.records import Entry, MilestoneReached, MissionEnded
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline
from hardpoint_plugins.milestones.world_lag import WorldLag
from hardpoint_plugins.world import World, WorldAccess

AWAY_SECONDS = 1.0
"""A larger jump of the clock means that this peer missed that time."""
STALE_SECONDS = 5.0
"""An occurrence that is older when it arrives was missed too."""
WORK_PER_FRAME, UNITS_PER_WORK = 4_000, 10
"""A jump over more repeats than this takes several frames."""
MODS_WORK = 200
"""The share of it that is done within a mod's `reach`, and so on that mod's time."""
GROWTH_TO_TIDY = 10


class Progress:
    def __init__(
        self,
        hp: PluginHandle,
        access: WorldAccess,
        clock: MissionClock,
        timeline: Timeline,
        tracks: Tracks,
        actions: MilestoneActions,
    ) -> None:
        self.round = 0
        """Counts the times that the milestones were re-armed."""
        self.seed = hp.random()
        self.caught_up = self.is_resumed = False
        self.decides = False
        """Whether this host is the one that judges."""
        self.news = 0
        """Counts the milestones that this host itself decided on."""
        self.on_decided: Callable[[int, int], None] = lambda key, n: None
        self.changes = 0
        """Counts all that is worth saving at once."""
        self.missed_until = self.done_until = -math.inf
        """The second is how far an earlier run of this host had come."""
        self.judged_until = 0.0
        """By whichever peer. After a jump or a gap, the commander goes on from there, step by step."""
        self.jumped_to = 0.0
        self.ended: tuple[MissionEnded, float] | None = None
        """And when."""
        self.actions = actions
        self._lag = WorldLag(access, clock, tracks, lambda: self.judge.note_world_moved())
        self.judge: Judge = Judge(hp, access, timeline, self._lag.time_shown, self.go_on)
        self._hp, self._clock, self._timeline, self._tracks = hp, clock, timeline, tracks
        self._world: World = hp.use("world")
        self._last_tick = 0.0
        self._jumped = self._busy = self._is_behind = self._is_for_mod = False
        self._work = 0
        self._told: list[tuple[str, float]] = []
        """The last timed milestone of each peer that was just heard."""
        self._decided_elsewhere: deque[tuple[Occurrence, str]] = deque()
        self._forced: deque[str] = deque()
        self._forced_until = -math.inf
        self._once_caught_up: Callable[[], None] | None = None
        if not hp.admin.dry:  # a check goes on with a faulty table
            timeline.on_change = lambda: self.judge.watcher.listen_for(e for t in timeline.tables.values() for e in t)

    @property
    def has_all_done(self) -> bool:
        """Of what is known to have happened."""
        return not self._decided_elsewhere and self._timeline.history.is_all_cleared

    def take_new_tables(self) -> None:
        """As of the last tick, which is where the units were when the tables came."""
        timeline, listed = self._timeline, self._timeline.index_of
        timeline.rebuild(self._last_tick)
        long_past = [at for at, e in timeline.timed if e.name not in listed and at < self._last_tick - AWAY_SECONDS]
        self.missed_until = max([self.missed_until, *long_past])
        self._tracks.lay(timeline.timed, timeline.mod_of, self._last_tick)
        self.actions.panels.keep_only(timeline.tables)
        self.actions.warned.clear()
        self.judge.take_new_tables()
        self.history_changed()

    def history_changed(self) -> None:
        timeline = self._timeline
        self.changes += 1
        done = {name: timeline.done.get(name, 0) for name in timeline.conditional}
        self._decided_elsewhere = deque(timeline.history.to_do(done))

    def jump(self, seconds: float) -> None:
        self._clock.ahead += seconds
        self.note_jump(seconds)

    def note_jump(self, seconds: float) -> None:
        self._lag.seconds += max(seconds, 0)
        self._jumped = True

    def catch_up_then(self, f: Callable[[], None]) -> None:
        """Call `f()` once all that an earlier run did has been done, and before anything is decided."""
        self._once_caught_up = f

    def hear_timed(self, name: str, at: float) -> None:
        if name not in self._timeline.done:
            self._told.append((name, at))

    def force(self, name: str) -> None:
        self._forced.append(name)
        self.judge.watcher.runaways.causes += not self._busy
        if not self._busy and self._timeline.changed:
            self.take_new_tables()
        self.go_on(self._hp.calling_mod() not in (None, "host", "console"))

    def start_again(self, round: int, time: float = 0.0) -> None:
        self.round, self.changes, self.ended = round, self.changes + 1, None
        self.missed_until = self.done_until = self._forced_until = -math.inf
        self._last_tick, self.judged_until, self._lag.seconds, self.jumped_to = time, time, 0.0, 0.0
        self._told.clear()
        self._decided_elsewhere.clear()
        self._timeline.start_again()
        self.actions.last_changes.start_from(())
        self.actions.panels.keep_only(())
        self.judge.start_again()
        self._tracks.start_again(time)

    def tick(self) -> None:
        self._last_tick = time = self._clock.time()
        if self._work:
            self._work = 0
            self.judge.watcher.new_frame()
        if self._timeline.index_of or self._jumped:
            self._tracks.update(time, self._jumped, self._clock.running)
            self._jumped = False
            self.go_on()
        else:
            self.judged_until = time
        self._told.clear()
        if self._timeline.history.growth >= GROWTH_TO_TIDY:
            self._forget_old()

    def go_on(self, on_mods_time: bool = False) -> None:
        """Do all that is due. An entry's `run` may ask for more, which waits its turn."""
        if self._busy or not self._clock.known:
            return
        self._busy, self._is_for_mod = True, on_mods_time
        try:
            while self._do_next():
                pass
            if self._lag.seconds and not self._is_behind:
                self._lag.make_up()
        finally:
            self._busy = False

    def _do_next(self) -> bool:
        timeline, now = self._timeline, self._clock.time()
        if timeline.changed:
            # A `run` has defined more. That waits for the next tick, unless it may have been missed too.
            if not (self._decided_elsewhere or any(name not in timeline.done for name, _ in self._told)):
                return False
            self.take_new_tables()
        timed, elsewhere = timeline.next_timed(), self._decided_elsewhere
        judges = self.decides and not (self.ended or self._once_caught_up)
        if timed and not self._is_due(timed[0], now, judges):
            timed = None
        look = self.judge.next_look() if judges and timeline.conditional else math.inf
        self._is_behind = look < now - ROUNDING and (self._is_behind or self.judged_until < now - AWAY_SECONDS)
        if elsewhere and not (timed and timed[0] <= elsewhere[0][0].at):
            occurrence, name = elsewhere.popleft()
            self._do_again_here(timeline.conditional[name], occurrence, occurrence.at < now - STALE_SECONDS)
        elif self._is_behind and (time := max(look, self.judged_until)) < (timed[0] if timed else now) - ROUNDING:
            return self._look_back(time, now)
        elif timed:
            self._do_timed(*timed, judges)
        elif self._once_caught_up:
            f, self._once_caught_up = self._once_caught_up, None
            f()
        elif self._forced:
            self._force(self._forced.popleft(), now)
        else:
            self._is_behind = False
            if judges:
                self.judged_until = now
                if self._lag.seconds and self._lag.make_up():
                    return True
            if look > now + ROUNDING:
                return False
            if verdict := self.judge.next_true(now, now):
                self._decide(verdict, now)
        return True

    def _look_back(self, time: float, now: float) -> bool:
        """False once this frame has done enough."""
        if self._work > (MODS_WORK if self._is_for_mod else WORK_PER_FRAME):
            return False
        self._work += 1 + len(self._world.names()) // UNITS_PER_WORK
        self.judged_until = time
        self._lag.move_to(time)
        if verdict := self.judge.next_true(time, now):
            kinds = self.judge.watcher.waits[verdict.entry.name].kinds
            # A death may have come at any time in a gap, so players are told of what rests on one.
            is_past = repeats(verdict.entry) or kinds <= {"after", "flag"}
            self._decide(verdict, time, catch_up=is_past and time <= self.missed_until)
        return True

    def _is_due(self, at: float, now: float, judges: bool) -> bool:
        timeline = self._timeline
        if at > now + AWAY_SECONDS and (self._clock.follows_game or not self._told):
            return False
        # With a name that this peer lacks, the tables differ, so go by its time.
        ahead = [(name, theirs) for name, theirs in self._told if name not in timeline.done]
        if any(name in timeline.index_of or at <= theirs for name, theirs in ahead):
            return True
        return not self.ended and (at <= max(self.done_until, self._forced_until) or (at <= now + ROUNDING and judges))

    def _force(self, name: str, now: float) -> None:
        timeline = self._timeline
        if self.ended or name not in timeline.index_of:
            return
        if entry := timeline.conditional.get(name):
            if timeline.history.count(key_of(name)) > (count := timeline.done.get(name, 0)):
                return  # it is about to happen anyway
            if not is_finished(entry, count):
                self._decide(Verdict(entry, {}, now), now, is_forced=True)
        elif name not in timeline.done:
            at = next(at for at, entry in timeline.timed if entry.name == name)
            if self.decides or self._clock.follows_game or not timeline.is_left_to_judge:
                self._forced_until = at
            if at > now:
                self.jumped_to, self.news = at, self.news + 1
                self.missed_until = max(self.missed_until, at - AWAY_SECONDS)
                self.jump(at - now)
                self._tracks.update(at, False, self._clock.running)

    def _decide(self, verdict: Verdict, time: float, catch_up: bool = False, is_forced: bool = False) -> None:
        entry, runaways = verdict.entry, self.judge.watcher.runaways
        n = self._timeline.done.get(entry.name, 0) + 1
        is_endless = (entry.again or (is_forced and entry.every)) and (entry.times or math.inf) > TRUSTED_TIMES
        if is_endless and runaways.stops(entry.name, n, time):
            self._hp.warn(
                f"the milestone '{entry.name}' sets itself off for ever, so it is stopped until its table is saved. "
                "Change its `when`, so that its own actions do not meet it."
            )
            return
        self._do(entry, self._record(entry, Occurrence(n, time, verdict.due, fields=verdict.fields)), catch_up)

    def _record(self, entry: Entry, occurrence: Occurrence) -> Occurrence:
        decide(entry, occurrence, f"{self.seed} {self.round}", self._world.flag)
        self._timeline.history.add(entry.name, occurrence)
        self.news += 1
        self.on_decided(key_of(entry.name), occurrence.n)
        return occurrence

    def _do_timed(self, at: float, entry: Entry, judges: bool) -> None:
        occurrence = next(iter(self._timeline.history.of(entry.name)), None) or Occurrence(1, at, at)
        if not occurrence.serial and needs_deciding(entry):
            self._record(entry, occurrence)
        if judges:
            self.judged_until = max(self.judged_until, at)
        if at > self.done_until and (judges or at <= self._forced_until):
            self.news += 1
            self._do(entry, occurrence, at <= self.missed_until, at=at)
        else:
            self._do_again_here(entry, occurrence, False, at)

    def _do_again_here(self, entry: Entry, occurrence: Occurrence, is_stale: bool, at: float | None = None) -> None:
        """Another peer, or an earlier run, has done it, and has judged all that followed from it."""
        at, watcher = occurrence.at if at is None else at, self.judge.watcher
        catch_up, done_before = is_stale or at <= self.missed_until, at <= self.done_until
        watcher.ignore(self._hp.events_from(lambda: self._do(entry, occurrence, catch_up, at, catch_up, done_before)))
        if (self.caught_up or not is_stale) and not done_before:
            self.judge.note_decided_elsewhere(entry.name, occurrence)

    def _do(
        self,
        entry: Entry,
        occurrence: Occurrence,
        catch_up: bool,
        at: float | None = None,
        missed: bool = False,
        done_before: bool = False,
    ) -> None:
        hp, timeline, at = self._hp, self._timeline, occurrence.at if at is None else at
        self._lag.move_to(at)
        drawn, emit = drawn_actions(entry, occurrence), hp.emit_again if done_before else hp.emit
        outcome = next((each.outcome for each in reversed(drawn) if each.outcome), None)
        timeline.done[entry.name] = occurrence.n
        self.changes, self._work = self.changes + 1, self._work + 1
        self.judge.note_reached(
            entry.name, [f for each in drawn for f in amounts(each.set_flag) | amounts(each.add_flag)]
        )
        catch_up &= missed or not outcome  # players must hear how it ended
        event = MilestoneReached(
            entry.name, timeline.index_of[entry.name], at, catch_up, occurrence.n, occurrence.fields, not drawn
        )
        emit(event)
        hp.admin.checkpoints.hurry(large_too=True)
        is_first_ending = outcome and not self.ended
        if outcome and not (self.ended and self.ended[1] <= at):
            self.ended = MissionEnded(outcome, entry.name), at
        late = self._clock.time() - self._lag.seconds - at
        self.actions.do(Turn(entry, occurrence, event, late if late > hp.tick_seconds else 0, done_before, missed))
        if is_first_ending and self.ended:
            emit(self.ended[0])

    def _forget_old(self) -> None:
        history, names = self._timeline.history, self._timeline.name_of_key
        self.actions.last_changes.drop_faded()
        history.forget_old(self._clock.time(), lambda key: self.judge.times_used(names[key]) if key in names else None)
