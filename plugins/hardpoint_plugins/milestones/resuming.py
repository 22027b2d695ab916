"""Saves progress, so that a restarted host goes on from it and repeats nothing."""

from msgspec import Struct

from hardpoint import HardpointError, PluginHandle, Record, convert
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.conditions import Outline
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline

SAVE_SECONDS = 1.0
"""Of mission time, on the host's clock. The game keeps its own."""


class Saved(Record, frozen=True):
    time: float = 0
    ahead: float = 0
    round: int = 0
    session: str = ""
    """The game's round, or the name in `milestones.persist`."""
    stamps: tuple[tuple[int, float], ...] = ()


class _InRound(Struct):
    """A checkpoint has the mods and the world too, so nothing is caught up with, as after a reload."""

    round: str | None
    progress: Saved
    reached: set[str]
    happened: set[str]
    defined: set[str]
    listed: set[str]
    outlines: dict[str, Outline]


def keep_in_checkpoints(hp: PluginHandle, clock: MissionClock, timeline: Timeline, progress: Progress) -> None:
    def take(for_a_journal: bool) -> _InRound:
        saved = Saved(clock.time(), clock.ahead, progress.round, "", tuple(timeline.stamps.pairs()))
        sets = timeline.reached, progress.judge.happened, timeline.ever_defined, timeline.ever_listed
        return _InRound(clock.round, saved, *sets, timeline.outlines)

    def put_back(kept: _InRound) -> None:
        saved = kept.progress
        if clock.follows_game and kept.round is None:
            return
        clock.put_back(kept.round, saved.time, saved.ahead)
        progress.start_again(saved.round, saved.time)
        progress.is_resumed, progress.judge.happened = True, kept.happened
        timeline.reached, timeline.ever_defined, timeline.ever_listed = kept.reached, kept.defined, kept.listed
        timeline.outlines, timeline.changed = kept.outlines, True
        progress.hear_stamps(list(saved.stamps))

    hp.admin.checkpoints.include(_InRound, take, put_back)


class Resuming:
    """For a start with no checkpoint: it catches up with what an earlier run had reached."""

    def __init__(
        self, hp: PluginHandle, clock: MissionClock, timeline: Timeline, progress: Progress, persist: bool | str
    ) -> None:
        self._hp = hp
        self._clock = clock
        self._timeline = timeline
        self._progress = progress
        self._saved: Saved | None = None
        self._name = persist if isinstance(persist, str) else ""
        self._problem = ""
        self._changes, self._saved_at = 0, 0.0
        try:
            if (state := hp.recall()) and (persist or hp.admin.checkpoints.may_resume):
                self._saved = convert(state, Saved, "the saved progress")
        except HardpointError as error:
            if persist:
                raise
            self._problem = f"a restart would repeat milestones, since their progress cannot be saved: {error}"
        hp.admin.checkpoints.before_each(self.save_if_due)

    def resume(self) -> None:
        """Once mission time is known. What was saved in another round, or on the other clock, is of no use."""
        saved, self._saved, clock, progress = self._saved, None, self._clock, self._progress
        if saved and saved.session == (clock.round or self._name) and not progress.is_resumed:
            progress.jump(saved.ahead if clock.follows_game else saved.time)
            progress.round, progress.done_until = saved.round, saved.time + ROUNDING
            progress.missed_until = max(progress.missed_until, progress.done_until)
            progress.hear_stamps(list(saved.stamps))
            if not clock.follows_game:
                self._hp.log(f"going on from {saved.time:.0f} s. To start afresh, give milestones.persist a new name.")

    def save_if_due(self) -> None:
        clock, progress, time = self._clock, self._progress, self._clock.time()
        is_old = not clock.follows_game and abs(time - self._saved_at) >= SAVE_SECONDS
        if clock.known and (is_old or progress.changes != self._changes):
            self._changes, self._saved_at = progress.changes, time
            if self._problem and self._timeline.index_of:
                self._hp.warn(self._problem)
                self._problem = ""
            stamps = [list(pair) for pair in self._timeline.stamps.pairs()]
            where = {"time": time, "ahead": clock.ahead, "round": progress.round, "session": clock.round or self._name}
            self._hp.save({**where, "stamps": stamps})
