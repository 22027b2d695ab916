"""Saves progress, so that a restarted host goes on from it and repeats nothing."""

from functools import partial

import msgspec
from msgspec import Struct

from hardpoint import HardpointError, PluginHandle, Record, convert
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.conditions import Outline
from hardpoint_plugins.milestones.history import Batch, Stamp, key_of
from hardpoint_plugins.milestones.memory import Memories, StoryMemory
from hardpoint_plugins.milestones.panels import Shown
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import MissionEnded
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
    """Format 1 has these, and format 2 a `_Story`."""


class _Story(Struct):
    history: list[Batch]
    memory: StoryMemory
    judged_until: float


class _InRound(Struct):
    """A checkpoint has the mods and the world too, so nothing is caught up with, as after a reload."""

    round: str | None
    progress: Saved
    defined: set[str]
    listed: set[str]
    outlines: dict[str, Outline]
    story: _Story | None = None
    done: dict[str, int] = {}
    ended: tuple[MissionEnded, float] | None = None
    panels: list[Shown] = []
    reached: list[str] = []
    happened: list[str] = []
    """Format 1 has these two."""


def _story_of(timeline: Timeline, progress: Progress, memories: Memories) -> _Story:
    progress.actions.last_changes.drop_faded()
    return _Story(timeline.history.batches(), memories.take(), progress.judged_until)


def _put_back(saved: Saved, story: _Story | None, timeline: Timeline, progress: Progress) -> None:
    history = timeline.history
    history.merge_stamps(Stamp(*pair) for pair in saved.stamps)
    history.merge(story.history if story else ())
    history.has_gap = False
    history.clear_up_to(history.stamps())
    progress.judged_until = story.judged_until if story else saved.time
    progress.history_changed()


def keep_in_checkpoints(
    hp: PluginHandle, clock: MissionClock, timeline: Timeline, progress: Progress, memories: Memories
) -> None:
    def take(for_a_journal: bool) -> _InRound:
        return _InRound(
            clock.round, Saved(clock.time(), clock.ahead, progress.round), timeline.ever_defined, timeline.ever_listed,
            timeline.outlines, _story_of(timeline, progress, memories), timeline.done, progress.ended,
            progress.actions.panels.all(),
        )  # fmt: skip

    def put_back(kept: _InRound) -> None:
        saved, story, judge = kept.progress, kept.story, progress.judge
        if clock.follows_game and kept.round is None:
            return
        clock.put_back(kept.round, saved.time, saved.ahead)
        progress.start_again(saved.round, saved.time)
        progress.is_resumed, progress.ended = True, kept.ended
        timeline.done = dict.fromkeys(kept.reached, 1) | kept.done
        timeline.ever_defined, timeline.ever_listed = kept.defined, kept.listed
        timeline.outlines, timeline.changed = kept.outlines, True
        _put_back(saved, story, timeline, progress)
        judge.watcher.happened = {key_of(event): {} for event in kept.happened}
        if story:
            progress.seed, judge.held, judge.watcher.happened = (
                story.memory.seed,
                story.memory.held,
                story.memory.happened,
            )
            progress.actions.last_changes.start_from(story.history)
        for shown in kept.panels:
            progress.actions.panels.show(*shown)

    hp.admin.checkpoints.include(_InRound, take, put_back)


class Resuming:
    """For a start with no checkpoint: it catches up with what an earlier run had reached."""

    def __init__(
        self,
        hp: PluginHandle,
        clock: MissionClock,
        timeline: Timeline,
        progress: Progress,
        memories: Memories,
        persist: bool | str,
    ) -> None:
        self._hp, self._clock, self._timeline, self._progress, self._memories = hp, clock, timeline, progress, memories
        self._saved: Saved | None = None
        self._story: _Story | None = None
        self._name = persist if isinstance(persist, str) else ""
        self._problem = ""
        self._changes, self._saved_at = 0, 0.0
        try:
            if (state := dict(hp.recall())) and (persist or hp.admin.checkpoints.may_resume):
                self._story = _decoded(state.pop("story")) if "story" in state else None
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
            _put_back(saved, self._story, self._timeline, progress)
            if self._story:
                progress.catch_up_then(partial(self._adopt, self._story.memory))
            if not clock.follows_game:
                self._hp.log(f"going on from {saved.time:.0f} s. To start afresh, give milestones.persist a new name.")

    def _adopt(self, memory: StoryMemory) -> None:
        self._memories.adopt(memory)
        self._progress.judge.watcher.arrivals.clear()  # the mods' start, which has been counted

    def save_if_due(self) -> None:
        clock, progress, time = self._clock, self._progress, self._clock.time()
        is_old = not clock.follows_game and abs(time - self._saved_at) >= SAVE_SECONDS
        if clock.known and (is_old or progress.changes != self._changes):
            self._changes, self._saved_at = progress.changes, time
            if self._problem and self._timeline.index_of:
                self._hp.warn(self._problem)
                self._problem = ""
            story = msgspec.json.encode(_story_of(self._timeline, progress, self._memories)).decode()
            where = {"time": time, "ahead": clock.ahead, "round": progress.round, "session": clock.round or self._name}
            self._hp.save({**where, "story": story})  # as text, since a copy of it as plain data is slow


def _decoded(story: object) -> _Story:
    try:
        return msgspec.json.decode(str(story), type=_Story)
    except msgspec.DecodeError as error:
        raise HardpointError(f"the saved progress has a story that cannot be read: {error}") from None
