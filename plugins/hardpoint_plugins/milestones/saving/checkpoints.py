"""Keeps the story in checkpoints, from which a restart within a round goes straight on."""

from msgspec import Struct

from hardpoint import PluginHandle
from hardpoint_plugins.milestones.acting.panels import Shown
from hardpoint_plugins.milestones.clock import MissionClock
from hardpoint_plugins.milestones.entries.conditions import Outline
from hardpoint_plugins.milestones.history import key_of
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.records import MissionEnded
from hardpoint_plugins.milestones.saving.memory import Memories
from hardpoint_plugins.milestones.saving.records import SavedProgress, SavedStory, put_back_story, take_story
from hardpoint_plugins.milestones.timeline import Timeline


class _InRound(Struct):
    """A checkpoint has the mods and the world too, so nothing is caught up with, as after a reload."""

    round: str | None
    progress: SavedProgress
    defined: set[str]
    listed: set[str]
    outlines: dict[str, Outline]
    story: SavedStory | None = None
    done: dict[str, int] = {}
    ended: tuple[MissionEnded, float] | None = None
    panels: list[Shown] = []
    reached: list[str] = []
    happened: list[str] = []
    """Format 1 has these two."""


def keep_in_checkpoints(
    hp: PluginHandle, clock: MissionClock, timeline: Timeline, progress: Progress, memories: Memories
) -> None:
    def take(for_a_journal: bool) -> _InRound:
        saved = SavedProgress(clock.time(), clock.ahead, progress.round)
        story = take_story(timeline, progress, memories)
        return _InRound(
            clock.round, saved, timeline.ever_defined, timeline.ever_listed, timeline.outlines, story, timeline.done,
            progress.ended, progress.actions.panels.all(),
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
        put_back_story(saved, story, timeline, progress)
        judge.watcher.happened = {key_of(event): {} for event in kept.happened}
        if story:
            memory = story.memory
            progress.seed, judge.held, judge.watcher.happened = memory.seed, memory.held, memory.happened
            progress.actions.last_changes.start_from(story.history)
        for shown in kept.panels:
            progress.actions.panels.show(*shown)

    hp.admin.checkpoints.include(_InRound, take, put_back)
