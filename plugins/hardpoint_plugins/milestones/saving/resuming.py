"""Saves progress, so that a restarted host goes on from it and repeats nothing."""

from functools import partial

import msgspec

from hardpoint import HardpointError, PluginHandle, convert
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.saving.memory import Memories, StoryMemory
from hardpoint_plugins.milestones.saving.records import SavedProgress, SavedStory, put_back_story, take_story
from hardpoint_plugins.milestones.timeline import ROUNDING, Timeline

SAVE_SECONDS = 1.0
"""Of mission time, on the host's clock. The game keeps its own."""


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
        self._saved: SavedProgress | None = None
        self._story: SavedStory | None = None
        self._name = persist if isinstance(persist, str) else ""
        self._problem = ""
        self._changes, self._saved_at = 0, 0.0
        try:
            if (state := dict(hp.recall())) and (persist or hp.admin.checkpoints.may_resume):
                self._story = _decoded(state.pop("story")) if "story" in state else None
                self._saved = convert(state, SavedProgress, "the saved progress")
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
            put_back_story(saved, self._story, self._timeline, progress)
            if self._story:
                progress.catch_up_then(partial(self._adopt, self._story.memory))
            if not clock.follows_game:
                self._hp.log(f"going on from {saved.time:.0f} s. To start afresh, give milestones.persist a new name.")

    def _adopt(self, memory: StoryMemory) -> None:
        self._memories.adopt(memory)
        self._progress.judge.watcher.queue.clear()  # the mods' start, which has been counted

    def save_if_due(self) -> None:
        clock, progress, time = self._clock, self._progress, self._clock.time()
        is_old = not clock.follows_game and abs(time - self._saved_at) >= SAVE_SECONDS
        if clock.known and (is_old or progress.changes != self._changes):
            self._changes, self._saved_at = progress.changes, time
            if self._problem and self._timeline.index_of:
                self._hp.warn(self._problem)
                self._problem = ""
            story = msgspec.json.encode(take_story(self._timeline, progress, self._memories)).decode()
            where = {"time": time, "ahead": clock.ahead, "round": progress.round, "session": clock.round or self._name}
            self._hp.save({**where, "story": story})  # as text, since a copy of it as plain data is slow


def _decoded(story: object) -> SavedStory:
    try:
        return msgspec.json.decode(str(story), type=SavedStory)
    except msgspec.DecodeError as error:
        raise HardpointError(f"the saved progress has a story that cannot be read: {error}") from None
