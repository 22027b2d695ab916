"""What is saved of the story, whether in a checkpoint or by itself."""

from msgspec import Struct

from hardpoint import Record
from hardpoint_plugins.milestones.history import Batch, Stamp
from hardpoint_plugins.milestones.progress import Progress
from hardpoint_plugins.milestones.saving.memory import Memories, StoryMemory
from hardpoint_plugins.milestones.timeline import Timeline


class SavedProgress(Record, frozen=True):
    time: float = 0
    ahead: float = 0
    round: int = 0
    session: str = ""
    """The game's round, or the name in `milestones.persist`."""
    stamps: tuple[tuple[int, float], ...] = ()
    """Format 1 has these, and format 2 a `SavedStory`."""


class SavedStory(Struct):
    history: list[Batch]
    memory: StoryMemory
    judged_until: float


def take_story(timeline: Timeline, progress: Progress, memories: Memories) -> SavedStory:
    progress.actions.last_changes.drop_faded()
    return SavedStory(timeline.history.batches(), memories.take(), progress.judged_until)


def put_back_story(saved: SavedProgress, story: SavedStory | None, timeline: Timeline, progress: Progress) -> None:
    history = timeline.history
    history.merge_stamps(Stamp(*pair) for pair in saved.stamps)
    history.merge(story.history if story else ())
    history.has_gap = False
    history.clear_up_to(history.stamps())
    progress.judged_until = story.judged_until if story else saved.time
    progress.history_changed()
